/* OpenSSL's signature operations. All of them take the message itself, never a digest. */
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/params.h>

#include "der.h"
#include "message.h"

/* OpenSSL 3.4 added these. Defined here too, one build serves every version. */
#ifndef OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT 27
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_UPDATE 28
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_FINAL 29
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT 30
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_UPDATE 31
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_FINAL 32
#define OSSL_SIGNATURE_PARAM_SIGNATURE "signature"
typedef int OSSL_FUNC_signature_verify_message_final_fn(void *);
#endif

/* OpenSSL copies an operation just before it ends it, and a message cannot be copied: part of it
 * may be with the agent. So copies share the message, and only the first to move on can. */
typedef struct {
    message_t *message;
    atomic_size_t sharers, steps;
} shared_message_t;

typedef struct {
    provider_t *provider;
    pkey_t *key; /* OpenSSL keeps it alive for as long as the operation */
    bool signing;
    shared_message_t *shared; /* null until the message begins */
    size_t steps;             /* those of the shared message that were this operation's */
    uint8_t *signature;       /* what verify_message_final will check */
    size_t signature_len;
} operation_t;

static void *new_operation(void *provider, const char *properties UNUSED) {
    operation_t *operation = allocate(provider, sizeof *operation);
    if (operation)
        operation->provider = provider;
    return operation;
}

static void drop_message(operation_t *operation) {
    if (operation->shared && --operation->shared->sharers == 0) {
        message_free(operation->shared->message);
        OPENSSL_free(operation->shared);
    }
    operation->shared = NULL;
    operation->steps = 0;
}

static void free_operation(void *object) {
    operation_t *operation = object;
    drop_message(operation);
    OPENSSL_free(operation->signature);
    OPENSSL_free(operation);
}

static void *copy_operation(void *original) {
    operation_t *copy = OPENSSL_memdup(original, sizeof *copy);
    if (!copy)
        return NULL;
    if (copy->shared)
        copy->shared->sharers++;
    if (!copy->signature ||
        (copy->signature = OPENSSL_memdup(copy->signature, copy->signature_len)))
        return copy;
    free_operation(copy);
    return NULL;
}

/* The message, for one more step. After a last or a failed step, there is no other. */
static message_t *take_step(operation_t *operation) {
    if (!operation->shared) {
        if (!(operation->shared = allocate(operation->provider, sizeof *operation->shared)))
            return NULL;
        operation->shared->sharers = 1;
        operation->shared->message = message_begin(operation->key, operation->signing);
    }
    size_t expected = operation->steps;
    if (atomic_compare_exchange_strong(&operation->shared->steps, &expected, expected + 1))
        return operation->shared->message;
    fail(operation->provider, REASON_UNSUPPORTED,
         "the message has ended, or a copy of this context has gone on with it");
    return NULL;
}

static int update(void *object, const uint8_t *data, size_t len) {
    operation_t *operation = object;
    message_t *message = take_step(operation);
    if (!message || !message_add(message, (span_t){data, len}))
        return 0;
    operation->steps++;
    return 1;
}

static int sign_final(void *object, uint8_t *signature, size_t *len, size_t size) {
    operation_t *operation = object;
    *len = key_signature_bytes(operation->key);
    if (!signature)
        return 1;
    if (size < *len)
        return succeeded(operation->provider, CRUET_ERROR_OUTPUT_SIZE);
    message_t *message = take_step(operation);
    return message && message_sign(message, signature);
}

static int verify_final(void *operation, const uint8_t *signature, size_t len) {
    message_t *message = take_step(operation);
    return message && message_verify(message, (span_t){signature, len});
}

static int verify_message_final(void *object) {
    const operation_t *operation = object;
    return verify_final(object, operation->signature, operation->signature_len);
}

static int sign(void *operation, uint8_t *signature, size_t *len, size_t size, const uint8_t *data,
                size_t data_len) {
    if (!signature)
        return sign_final(operation, NULL, len, size);
    const int ok = update(operation, data, data_len) && sign_final(operation, signature, len, size);
    drop_message(operation);
    return ok;
}

static int verify(void *operation, const uint8_t *signature, size_t len, const uint8_t *data,
                  size_t data_len) {
    const int ok = update(operation, data, data_len) && verify_final(operation, signature, len);
    drop_message(operation);
    return ok;
}

static const OSSL_PARAM *settable_params(void *operation UNUSED, void *provider UNUSED) {
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_SIGNATURE, NULL, 0), OSSL_PARAM_END};
    return params;
}

/* CMS, PKCS#7, EVP_SignFinal and EVP_VerifyFinal name a digest just before they pass it in place of
 * the message. OpenSSL passes this parameter on even though settable_params leaves it out. */
static bool names_a_digest(const OSSL_PARAM params[]) {
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_DIGEST);
    const char *name = NULL;
    return param && (!OSSL_PARAM_get_utf8_string_ptr(param, &name) || (name && *name));
}

static int set_params(void *object, const OSSL_PARAM params[]) {
    operation_t *operation = object;
    if (names_a_digest(params))
        return fail(operation->provider, REASON_UNSUPPORTED,
                    "UOV and MAYO sign the message itself, never its digest; use `cms` and not "
                    "`smime`, and keep the signed attributes before OpenSSL 4.0");
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_SIGNATURE);
    if (!param)
        return 1;
    OPENSSL_free(operation->signature);
    operation->signature = NULL;
    return OSSL_PARAM_get_octet_string(param, (void **)&operation->signature, 0,
                                       &operation->signature_len);
}

static const OSSL_PARAM *gettable_params(void *operation UNUSED, void *provider UNUSED) {
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
    return params;
}

static int get_params(void *object, OSSL_PARAM params[]) {
    const operation_t *operation = object;
    OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    if (!param)
        return 1;
    uint8_t *der = NULL;
    const int len = operation->key ? der_encode_algorithm(operation->key, &der) : 0;
    const int ok = len > 0 && OSSL_PARAM_set_octet_string(param, der, (size_t)len);
    OPENSSL_free(der);
    return ok;
}

/* A null key means the same one again. */
static int begin(operation_t *operation, pkey_t *key, bool signing, const OSSL_PARAM params[]) {
    drop_message(operation);
    key = key ? key : operation->key;
    if (!key || !key->public)
        return fail(operation->provider, REASON_BAD_KEY, "the key is empty");
    if (signing && key->place == SECRET_NONE)
        return fail(operation->provider, REASON_BAD_KEY,
                    "this is a public key, where a secret key is needed");
    operation->key = key;
    operation->signing = signing;
    return set_params(operation, params);
}

static int sign_init(void *operation, void *key, const OSSL_PARAM params[]) {
    return begin(operation, key, true, params);
}

static int verify_init(void *operation, void *key, const OSSL_PARAM params[]) {
    return begin(operation, key, false, params);
}

/* Before 3.5, CMS names its content's digest here too, where later versions know not to. */
static bool accept_digest(const operation_t *operation, const char *digest) {
    const unsigned long version = OpenSSL_version_num();
    if (!digest || !*digest || (version >= 0x30200000 && version < 0x30500000))
        return true;
    return fail(operation->provider, REASON_UNSUPPORTED,
                "UOV and MAYO sign the message itself; name no digest (%s)", digest);
}

static int digest_sign_init(void *operation, const char *digest, void *key,
                            const OSSL_PARAM params[]) {
    return accept_digest(operation, digest) && sign_init(operation, key, params);
}

static int digest_verify_init(void *operation, const char *digest, void *key,
                              const OSSL_PARAM params[]) {
    return accept_digest(operation, digest) && verify_init(operation, key, params);
}

const OSSL_DISPATCH signature_functions[] = {
    FUNCTION(SIGNATURE_NEWCTX, signature_newctx, new_operation),
    FUNCTION(SIGNATURE_FREECTX, signature_freectx, free_operation),
    FUNCTION(SIGNATURE_DUPCTX, signature_dupctx, copy_operation),
    FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params, gettable_params),
    FUNCTION(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_params),
    FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable_params),
    FUNCTION(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_params),

    FUNCTION(SIGNATURE_SIGN_INIT, signature_sign_init, sign_init),
    FUNCTION(SIGNATURE_SIGN, signature_sign, sign),
    FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, digest_sign_init),
    FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, update),
    FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, sign_final),
    FUNCTION(SIGNATURE_DIGEST_SIGN, signature_digest_sign, sign),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, signature_sign_init, sign_init),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_UPDATE, signature_digest_sign_update, update),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_FINAL, signature_digest_sign_final, sign_final),

    FUNCTION(SIGNATURE_VERIFY_INIT, signature_verify_init, verify_init),
    FUNCTION(SIGNATURE_VERIFY, signature_verify, verify),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, digest_verify_init),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, update),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final, verify_final),
    FUNCTION(SIGNATURE_DIGEST_VERIFY, signature_digest_verify, verify),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, signature_verify_init, verify_init),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_UPDATE, signature_digest_verify_update, update),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_FINAL, signature_verify_message_final, verify_message_final),
    END_OF_FUNCTIONS,
};
