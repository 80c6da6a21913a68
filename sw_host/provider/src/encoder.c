/* Writing keys: SubjectPublicKeyInfo and PKCS#8, as DER or PEM, and a description in text. */
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/sha.h>

#include "der.h"
#include "passphrase.h"

typedef struct {
    provider_t *provider;
    bool encrypt; /* so that a cipher that could not be had never means a key in the clear */
    EVP_CIPHER *cipher;
} encoder_t;

typedef enum {
    PUBLIC_KEY,
    SECRET_KEY, /* encrypted if there is a cipher */
    ENCRYPTED_KEY,
} structure_t;

static void *new_encoder(void *provider) {
    encoder_t *encoder = allocate(provider, sizeof *encoder);
    if (encoder)
        encoder->provider = provider;
    return encoder;
}

static void free_encoder(void *object) {
    encoder_t *encoder = object;
    EVP_CIPHER_free(encoder->cipher);
    OPENSSL_free(encoder);
}

static const OSSL_PARAM *settable_params(void *provider UNUSED) {
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_CIPHER, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };
    return params;
}

static int set_params(void *object, const OSSL_PARAM params[]) {
    encoder_t *encoder = object;
    const OSSL_PARAM *cipher = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER);
    const OSSL_PARAM *query = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_PROPERTIES);
    const char *name = NULL, *properties = NULL;
    if (!cipher)
        return 1;
    if (!OSSL_PARAM_get_utf8_string_ptr(cipher, &name) ||
        (query && !OSSL_PARAM_get_utf8_string_ptr(query, &properties)))
        return 0;
    EVP_CIPHER_free(encoder->cipher);
    encoder->encrypt = name != NULL;
    encoder->cipher = name ? EVP_CIPHER_fetch(encoder->provider->library, name, properties) : NULL;
    return !name || encoder->cipher;
}

/* Replaces PKCS#8 at `*der` by its encrypted form, and returns the new length. */
static int encrypt_der(const encoder_t *encoder, uint8_t **der, int len,
                       OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) {
    const uint8_t *next = *der;
    PKCS8_PRIV_KEY_INFO *clear = d2i_PKCS8_PRIV_KEY_INFO(NULL, &next, len);
    OPENSSL_clear_free(*der, (size_t)len);
    *der = NULL;

    passphrase_t passphrase;
    X509_SIG *encrypted = NULL;
    const char *fault = passphrase_ask(&passphrase, NULL, ask, ask_argument)
                            ? fault_of_new_passphrase(&passphrase)
                            : "was not given";
    if (fault)
        fail(encoder->provider, REASON_PASSPHRASE, "the key's new passphrase %s", fault);
    else if (clear)
        encrypted = PKCS8_encrypt_ex(-1, encoder->cipher, passphrase.text, (int)passphrase.len,
                                     NULL, PBKDF2_SALT_BYTES, PBKDF2_ITERATIONS, clear,
                                     encoder->provider->library, NULL);
    passphrase_wipe(&passphrase);
    len = encrypted ? i2d_X509_SIG(encrypted, der) : 0;
    X509_SIG_free(encrypted);
    PKCS8_PRIV_KEY_INFO_free(clear);
    return len;
}

/* The line above the block says the round, which UOV's OID does not. */
static bool write_pem(BIO *output, const pkey_t *key, const char *label, const uint8_t *der,
                      int len) {
    return (key->instances.count != 1 ||
            BIO_printf(output, "Algorithm: %s\n", alg_name(key->instances.alg[0])) > 0) &&
           PEM_write_bio(output, label, "", der, len) > 0;
}

static bool can_write(const encoder_t *encoder, const pkey_t *key, structure_t structure) {
    const provider_t *provider = encoder->provider;
    if (!key || !key->public)
        return fail(provider, REASON_BAD_KEY, "the key is empty");
    if (structure == PUBLIC_KEY)
        return true;
    if (key->place == SECRET_NONE)
        return fail(provider, REASON_BAD_KEY, "this is a public key, where a secret key is needed");
    if (key->place != SECRET_HERE)
        return fail(provider, REASON_UNSUPPORTED, "the secret key does not leave the coprocessor");
    return encoder->cipher || !(encoder->encrypt || structure == ENCRYPTED_KEY);
}

static int encode(const encoder_t *encoder, OSSL_CORE_BIO *sink, const pkey_t *key,
                  structure_t structure, bool pem, OSSL_PASSPHRASE_CALLBACK *ask,
                  void *ask_argument) {
    if (!can_write(encoder, key, structure))
        return 0;
    uint8_t *der = NULL;
    const char *label = structure == PUBLIC_KEY ? PEM_STRING_PUBLIC : PEM_STRING_PKCS8INF;
    int len = structure == PUBLIC_KEY ? der_encode_public(key, &der) : der_encode_secret(key, &der);
    if (len > 0 && structure != PUBLIC_KEY && encoder->cipher) {
        len = encrypt_der(encoder, &der, len, ask, ask_argument);
        label = PEM_STRING_PKCS8;
    }
    if (len <= 0)
        return 0;
    BIO *output = BIO_new_from_core_bio(encoder->provider->library, sink);
    const bool ok = output && (pem ? write_pem(output, key, label, der, len)
                                   : BIO_write(output, der, len) == len);
    BIO_free(output);
    OPENSSL_clear_free(der, (size_t)len);
    return ok;
}

/* The fingerprint stands for the key, which may be megabytes. The secret is never shown. */
static bool describe(BIO *output, const pkey_t *key, bool as_secret) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    char fingerprint[2 * sizeof digest + 1];
    if (!EVP_Q_digest(key->provider->library, "SHA256", NULL, key->public, key->public_len, digest,
                      NULL))
        return false;
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(fingerprint + 2 * i, 3, "%02x", digest[i]);
    static const char *const kinds[] = {[SECRET_NONE] = "Public-Key",
                                        [SECRET_HERE] = "Private-Key",
                                        [SECRET_SEALED] = "Private-Key, sealed",
                                        [SECRET_IN_SLOT] = "Private-Key, in a slot"};
    return BIO_printf(output, "%s %s:\npublic key: %zu bytes\nfingerprint: %s\n",
                      name_candidates(key->instances).text,
                      kinds[as_secret ? key->place : SECRET_NONE], key->public_len,
                      fingerprint) > 0;
}

static int encode_text(void *object, OSSL_CORE_BIO *sink, const void *key,
                       const OSSL_PARAM abstract[] UNUSED, int selection,
                       OSSL_PASSPHRASE_CALLBACK *ask UNUSED, void *ask_argument UNUSED) {
    const encoder_t *encoder = object;
    if (!can_write(encoder, key, PUBLIC_KEY))
        return 0;
    BIO *output = BIO_new_from_core_bio(encoder->provider->library, sink);
    const bool ok = output && describe(output, key, selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY);
    BIO_free(output);
    return ok;
}

static int writes_secret(void *provider UNUSED, int selection) {
    return selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
}

static int writes_public(void *provider UNUSED, int selection) {
    return (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}

static int writes_either(void *provider UNUSED, int selection) {
    return selection & OSSL_KEYMGMT_SELECT_KEYPAIR;
}

#define FUNCTIONS(name, does_selection)                                                            \
    static const OSSL_DISPATCH name[] = {                                                          \
        FUNCTION(ENCODER_NEWCTX, encoder_newctx, new_encoder),                                     \
        FUNCTION(ENCODER_FREECTX, encoder_freectx, free_encoder),                                  \
        FUNCTION(ENCODER_SETTABLE_CTX_PARAMS, encoder_settable_ctx_params, settable_params),       \
        FUNCTION(ENCODER_SET_CTX_PARAMS, encoder_set_ctx_params, set_params),                      \
        FUNCTION(ENCODER_DOES_SELECTION, encoder_does_selection, does_selection),                  \
        FUNCTION(ENCODER_ENCODE, encoder_encode, encode_##name),                                   \
        END_OF_FUNCTIONS,                                                                          \
    }

#define ENCODER(name, structure, pem, does_selection)                                              \
    static int encode_##name(void *encoder, OSSL_CORE_BIO *sink, const void *key,                  \
                             const OSSL_PARAM abstract[] UNUSED, int selection UNUSED,             \
                             OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) {                  \
        return encode(encoder, sink, key, structure, pem, ask, ask_argument);                      \
    }                                                                                              \
    FUNCTIONS(name, does_selection)

ENCODER(public_der, PUBLIC_KEY, false, writes_public);
ENCODER(public_pem, PUBLIC_KEY, true, writes_public);
ENCODER(secret_der, SECRET_KEY, false, writes_secret);
ENCODER(secret_pem, SECRET_KEY, true, writes_secret);
ENCODER(encrypted_der, ENCRYPTED_KEY, false, writes_secret);
ENCODER(encrypted_pem, ENCRYPTED_KEY, true, writes_secret);
FUNCTIONS(text, writes_either);

const OSSL_ALGORITHM encoders[] = {
    {NULL, PROPERTIES ",output=der,structure=EncryptedPrivateKeyInfo", encrypted_der, NULL},
    {NULL, PROPERTIES ",output=pem,structure=EncryptedPrivateKeyInfo", encrypted_pem, NULL},
    {NULL, PROPERTIES ",output=der,structure=PrivateKeyInfo", secret_der, NULL},
    {NULL, PROPERTIES ",output=pem,structure=PrivateKeyInfo", secret_pem, NULL},
    {NULL, PROPERTIES ",output=der,structure=SubjectPublicKeyInfo", public_der, NULL},
    {NULL, PROPERTIES ",output=pem,structure=SubjectPublicKeyInfo", public_pem, NULL},
    {NULL, PROPERTIES ",output=text", text, NULL},
};
