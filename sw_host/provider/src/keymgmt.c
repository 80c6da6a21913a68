/* OpenSSL's key management: generating, comparing and describing keys, and moving their bytes. */
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/params.h>

#include "key.h"

/* The instance's own name, which has the round. */
#define PARAM_INSTANCE "instance"

#define KEY_PARAMS                                                                                 \
    OSSL_PARAM_utf8_string(PARAM_INSTANCE, NULL, 0),                                               \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),                                 \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0)

void *keymgmt_new(const key_type_t *type) {
    return key_new(type);
}

static void free_key(void *key) {
    key_free(key);
}

static void *generate(void *generator, OSSL_CALLBACK *callback UNUSED, void *argument UNUSED) {
    const key_type_t *type = generator;
    pkey_t *key = key_new(type);
    if (key && key_generate(key, type->instances.alg[0]))
        return key;
    key_free(key);
    return NULL;
}

static void end_generation(void *generator UNUSED) {
}

/* The other half of key_deliver. */
static void *load(const void *reference, size_t size) {
    if (size != sizeof(void *))
        return NULL;
    void *key = *(void **)reference;
    *(void **)reference = NULL;
    return key;
}

static void *duplicate(const void *original, int selection) {
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return key_new(((const pkey_t *)original)->type);
    return key_copy(original, selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
}

static int has(const void *object, int selection) {
    const pkey_t *key = object;
    return key && (!(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) || key->public) &&
           (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || key->place != SECRET_NONE);
}

/* Nothing is left to check: a secret key was compared with its seed when it was read. */
static int validate(const void *key, int selection, int thoroughness UNUSED) {
    return has(key, selection);
}

/* Every secret key has its public key, which identifies it. */
static int match(const void *first, const void *second, int selection) {
    const pkey_t *a = first, *b = second;
    if (!(selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return 1;
    const bool rounds_differ = a->instances.count == 1 && b->instances.count == 1 &&
                               key_signature_bytes(a) != key_signature_bytes(b);
    return a->public && b->public && !rounds_differ && a->public_len == b->public_len &&
           !memcmp(a->public, b->public, a->public_len);
}

static const OSSL_PARAM *gettable_params(void *provider UNUSED) {
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
        KEY_PARAMS,
        OSSL_PARAM_END,
    };
    return params;
}

static bool get_param(const pkey_t *key, OSSL_PARAM *param) {
    if (!strcmp(param->key, OSSL_PKEY_PARAM_MANDATORY_DIGEST))
        return OSSL_PARAM_set_utf8_string(param, ""); /* none: the scheme hashes the message */
    if (!key->public)
        return true;
    const cruet_alg *earliest = key->instances.alg[key->instances.count - 1];
    if (!strcmp(param->key, OSSL_PKEY_PARAM_BITS))
        return OSSL_PARAM_set_size_t(param, 8 * key->public_len);
    if (!strcmp(param->key, OSSL_PKEY_PARAM_SECURITY_BITS))
        return OSSL_PARAM_set_uint(param, alg_security_bits(earliest));
    if (!strcmp(param->key, OSSL_PKEY_PARAM_MAX_SIZE))
        return OSSL_PARAM_set_size_t(param, key_signature_bytes(key));
    if (!strcmp(param->key, PARAM_INSTANCE) && key->instances.count == 1)
        return OSSL_PARAM_set_utf8_string(param, alg_name(key->instances.alg[0]));
    if (!strcmp(param->key, OSSL_PKEY_PARAM_PUB_KEY))
        return OSSL_PARAM_set_octet_string(param, key->public, key->public_len);
    if (!strcmp(param->key, OSSL_PKEY_PARAM_PRIV_KEY) && key->place == SECRET_HERE)
        return OSSL_PARAM_set_octet_string(param, key->secret, key->secret_len);
    return true;
}

static int get_params(void *key, OSSL_PARAM params[]) {
    for (OSSL_PARAM *param = params; param && param->key; param++)
        if (!get_param(key, param))
            return 0;
    return 1;
}

static const OSSL_PARAM *transfer_params(int selection) {
    static const OSSL_PARAM params[] = {KEY_PARAMS, OSSL_PARAM_END};
    return selection & OSSL_KEYMGMT_SELECT_KEYPAIR ? params : NULL;
}

static span_t bytes_of(const OSSL_PARAM params[], const char *name) {
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
    if (!param || param->data_type != OSSL_PARAM_OCTET_STRING || !param->data)
        return (span_t){0};
    return (span_t){param->data, param->data_size};
}

static bool narrow(const pkey_t *key, const OSSL_PARAM *instance, candidates_t *instances) {
    char name[MAX_ALG_NAME_BYTES], *buffer = name;
    const cruet_alg *alg = NULL;
    if (OSSL_PARAM_get_utf8_string(instance, &buffer, sizeof name) &&
        cruet_alg_find(&alg, name) == CRUET_OK &&
        (alg == instances->alg[0] || alg == instances->alg[1])) {
        *instances = only(alg);
        return true;
    }
    return fail(key->provider, REASON_BAD_KEY, "the instance must be %s",
                name_candidates(*instances).text);
}

static int import(void *object, int selection, const OSSL_PARAM params[]) {
    pkey_t *key = object;
    if (!key || key->public || !(selection & OSSL_KEYMGMT_SELECT_KEYPAIR))
        return 0;
    candidates_t instances = key->type->instances;
    const OSSL_PARAM *instance = OSSL_PARAM_locate_const(params, PARAM_INSTANCE);
    if (instance && !narrow(key, instance, &instances))
        return 0;
    const span_t secret = bytes_of(params, OSSL_PKEY_PARAM_PRIV_KEY);
    const span_t public = bytes_of(params, OSSL_PKEY_PARAM_PUB_KEY);
    if (secret.data && selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
        return key_set_secret(key, instances, secret, public);
    return key_set_public(key, instances, public);
}

static int export(void *object, int selection, OSSL_CALLBACK *callback, void *argument) {
    pkey_t *key = object;
    if (!key || !key->public)
        return 0;
    OSSL_PARAM params[4], *next = params;
    if (key->instances.count == 1)
        *next++ = OSSL_PARAM_construct_utf8_string(PARAM_INSTANCE,
                                                   (char *)alg_name(key->instances.alg[0]), 0);
    if (selection & OSSL_KEYMGMT_SELECT_KEYPAIR)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, key->public,
                                                    key->public_len);
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY && key->place == SECRET_HERE)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, key->secret,
                                                    key->secret_len);
    *next = OSSL_PARAM_construct_end();
    return callback(params, argument);
}

/* types.c adds the two constructors. */
const OSSL_DISPATCH keymgmt_functions[] = {
    FUNCTION(KEYMGMT_FREE, keymgmt_free, free_key),
    FUNCTION(KEYMGMT_GEN, keymgmt_gen, generate),
    FUNCTION(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, end_generation),
    FUNCTION(KEYMGMT_LOAD, keymgmt_load, load),
    FUNCTION(KEYMGMT_DUP, keymgmt_dup, duplicate),
    FUNCTION(KEYMGMT_HAS, keymgmt_has, has),
    FUNCTION(KEYMGMT_VALIDATE, keymgmt_validate, validate),
    FUNCTION(KEYMGMT_MATCH, keymgmt_match, match),
    FUNCTION(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, gettable_params),
    FUNCTION(KEYMGMT_GET_PARAMS, keymgmt_get_params, get_params),
    FUNCTION(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, transfer_params),
    FUNCTION(KEYMGMT_IMPORT, keymgmt_import, import),
    FUNCTION(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, transfer_params),
    FUNCTION(KEYMGMT_EXPORT, keymgmt_export, export),
    END_OF_FUNCTIONS,
};
_Static_assert(2 + COUNT(keymgmt_functions) == KEYMGMT_FUNCTIONS, "types.h has the size");
