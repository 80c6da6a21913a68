#include "key.h"

#include <string.h>

#include <openssl/core_names.h>
#include <openssl/core_object.h>
#include <openssl/params.h>
#include <openssl/rand.h>

enum {
    MAX_SEED_BYTES = 64
};

static size_t public_bytes(const cruet_alg *alg) {
    return cruet_alg_param(alg, CRUET_PARAM_PUBLIC_KEY_BYTES);
}

static size_t secret_bytes(const cruet_alg *alg) {
    return cruet_alg_param(alg, CRUET_PARAM_SECRET_KEY_BYTES);
}

static size_t seed_bytes(const cruet_alg *alg) {
    return cruet_alg_param(alg, CRUET_PARAM_KEYGEN_RANDOM_BYTES);
}

bool succeeded(const provider_t *provider, cruet_status status) {
    return status == CRUET_OK || fail(provider, REASON_FAILED, "%s", cruet_status_text(status));
}

bool engine_open(engine_t *engine, const provider_t *provider, const cruet_alg *alg, unsigned ops) {
    const size_t size = cruet_workspace_size(alg, ops);
    if (!size)
        return fail(provider, REASON_UNSUPPORTED, "this build leaves out %s", alg_name(alg));
    engine->workspace = allocate(provider, size);
    return engine->workspace &&
           succeeded(provider, cruet_open(&engine->context, engine->workspace, size, alg, NULL));
}

void engine_close(engine_t *engine) {
    cruet_reset(engine->context); /* the message may be a secret */
    OPENSSL_free(engine->workspace);
}

pkey_t *key_new(const key_type_t *type) {
    pkey_t *key = allocate(type->provider, sizeof *key);
    if (key) {
        key->provider = type->provider;
        key->type = type;
        key->agent_address = address_updated(&type->provider->agent_address);
    }
    return key;
}

static void empty(pkey_t *key) {
    OPENSSL_free(key->public);
    OPENSSL_clear_free(key->secret, key->secret_len);
    key->public = key->secret = NULL;
    key->public_len = key->secret_len = key->instances.count = 0;
    key->place = SECRET_NONE;
}

void key_free(pkey_t *key) {
    if (!key)
        return;
    turns_free(key->turn);
    OPENSSL_clear_free(key->pin, key->pin_len);
    empty(key);
    OPENSSL_clear_free(key, sizeof *key);
}

pkey_t *key_copy(const pkey_t *original, bool with_secret) {
    pkey_t *copy = key_new(original->type);
    if (!copy || !original->instances.count)
        return copy;
    bool ok =
        key_set_public(copy, original->instances, (span_t){original->public, original->public_len});
    if (ok && with_secret) {
        copy->place = original->place;
        copy->slot = original->slot;
        copy->pin_len = original->pin_len;
        copy->pin = OPENSSL_memdup(original->pin, original->pin_len);
        copy->pin_refused = original->pin_refused;
        copy->agent_address = original->agent_address;
        copy->secret_len = original->secret_len;
        copy->secret = OPENSSL_memdup(original->secret, original->secret_len);
        ok = (copy->secret || !original->secret) && (copy->pin || !original->pin);
    }
    if (ok)
        return copy;
    key_free(copy);
    return NULL;
}

static bool generate_from(pkey_t *key, const cruet_alg *alg, const uint8_t *seed) {
    engine_t engine = {0};
    key->instances = only(alg);
    key->place = SECRET_HERE;
    key->public = allocate(key->provider, key->public_len = public_bytes(alg));
    key->secret = allocate(key->provider, key->secret_len = secret_bytes(alg));
    const bool ok =
        key->public && key->secret && engine_open(&engine, key->provider, alg, CRUET_OP_KEYGEN) &&
        succeeded(key->provider, cruet_keygen(engine.context, key->public, key->public_len,
                                              key->secret, key->secret_len, seed, seed_bytes(alg)));
    engine_close(&engine);
    if (!ok)
        empty(key);
    return ok;
}

bool key_generate(pkey_t *key, const cruet_alg *alg) {
    uint8_t seed[MAX_SEED_BYTES];
    const bool ok = RAND_priv_bytes_ex(key->provider->library, seed, sizeof seed, 0) > 0 &&
                    generate_from(key, alg, seed);
    OPENSSL_cleanse(seed, sizeof seed);
    return ok;
}

static bool wrong_length(const pkey_t *key, candidates_t instances, size_t len) {
    return fail(key->provider, REASON_BAD_KEY, "the key is damaged: %zu bytes do not fit %s", len,
                name_candidates(instances).text);
}

bool key_set_public(pkey_t *key, candidates_t instances, span_t public) {
    candidates_t fitting = {0};
    for (size_t i = 0; i < instances.count; i++)
        if (public.len == public_bytes(instances.alg[i]))
            fitting.alg[fitting.count++] = instances.alg[i];
    if (!fitting.count)
        return wrong_length(key, instances, public.len);
    if (!(key->public = allocate(key->provider, public.len)))
        return false;
    memcpy(key->public, public.data, key->public_len = public.len);
    key->instances = is_one_scheme(fitting) ? only(fitting.alg[0]) : fitting;
    return true;
}

pkey_t *key_from_name(const provider_t *provider, span_t name, span_t public) {
    char text[MAX_ALG_NAME_BYTES] = "";
    const cruet_alg *alg = NULL;
    if (name.len && name.len < sizeof text)
        memcpy(text, name.data, name.len);
    const key_type_t *type = cruet_alg_find(&alg, text) == CRUET_OK ? type_of(provider, alg) : NULL;
    if (!type) {
        fail(provider, REASON_UNSUPPORTED, "the key's algorithm has no OID");
        return NULL;
    }
    pkey_t *key = key_new(type);
    if (key && key_set_public(key, only(alg), public))
        return key;
    key_free(key);
    return NULL;
}

static bool fits(const cruet_alg *alg, size_t len) {
    return len == secret_bytes(alg) || len == secret_bytes(alg) + public_bytes(alg);
}

bool fits_secret_key(candidates_t instances, size_t len) {
    return fits(instances.alg[0], len) || (instances.count == 2 && fits(instances.alg[1], len));
}

static bool is_absent_or_public_key(const pkey_t *key, span_t given) {
    return !given.data ||
           (given.len == key->public_len && !memcmp(given.data, key->public, given.len));
}

static bool is_what_was_given(const pkey_t *key, span_t secret, span_t public) {
    const size_t rest = secret.len - key->secret_len;
    const span_t appended = {rest ? secret.data + key->secret_len : NULL, rest};
    return !CRYPTO_memcmp(secret.data, key->secret, key->secret_len) &&
           is_absent_or_public_key(key, appended) && is_absent_or_public_key(key, public);
}

bool key_set_secret(pkey_t *key, candidates_t instances, span_t secret, span_t public) {
    if (!fits_secret_key(instances, secret.len))
        return wrong_length(key, instances, secret.len);
    if (!is_one_scheme(instances) && !public.data && secret.len == seed_bytes(instances.alg[0]) &&
        secret.len == secret_bytes(instances.alg[0]))
        return fail(key->provider, REASON_ROUND_UNKNOWN,
                    "a seed with no public key may be for %s, and signing under both reveals it; "
                    "add its public key with `cruet key convert --alg`",
                    name_candidates(instances).text);
    /* Every secret key that has an OID begins with its seed. */
    for (size_t i = 0; i < instances.count; i++) {
        if (!fits(instances.alg[i], secret.len))
            continue;
        if (!generate_from(key, instances.alg[i], secret.data))
            return false;
        if (is_what_was_given(key, secret, public))
            return true;
        empty(key);
    }
    return fail(key->provider, REASON_BAD_KEY,
                "the key is damaged or mislabelled: it is not what its seed generates under %s",
                name_candidates(instances).text);
}

int key_deliver(pkey_t *key, OSSL_CALLBACK *callback, void *argument) {
    int object = OSSL_OBJECT_PKEY;
    void *reference = key; /* the keymgmt's `load` clears it if it takes the key */
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &object),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, (char *)key->type->name, 0),
        OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &reference,
                                          sizeof reference),
        OSSL_PARAM_END,
    };
    const int result = callback(params, argument);
    key_free(reference);
    return result;
}

size_t key_signature_bytes(const pkey_t *key) {
    size_t longest = 0;
    for (size_t i = 0; i < key->instances.count; i++) {
        const size_t bytes = cruet_alg_param(key->instances.alg[i], CRUET_PARAM_SIGNATURE_BYTES);
        longest = bytes > longest ? bytes : longest;
    }
    return longest;
}
