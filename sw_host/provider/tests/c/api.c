/* What a program can do with the provider that the openssl command cannot.
 *
 *     api            keys of its own
 *     api KEY [PIN]  signs from several threads and after a fork, with a file or a URI;
 *                    with the PIN "wrong", fails to */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>
#include <openssl/store.h>
#include <openssl/ui.h>

#include "check.h"

static OSSL_LIB_CTX *library;
static const uint8_t MESSAGE[] = "oil and vinegar";

static EVP_PKEY *generate(const char *name) {
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, name, NULL);
    CHECK(context && EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_generate(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
}

static EVP_MD_CTX *begin_signing(EVP_PKEY *key) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(EVP_DigestSignInit_ex(context, NULL, NULL, library, NULL, key, NULL) == 1);
    return context;
}

static int is_valid(EVP_PKEY *key, const uint8_t *signature, size_t len) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(EVP_DigestVerifyInit_ex(context, NULL, NULL, library, NULL, key, NULL) == 1);
    const int verdict = EVP_DigestVerify(context, signature, len, MESSAGE, sizeof MESSAGE);
    EVP_MD_CTX_free(context);
    return verdict == 1;
}

static void *sign_in_pieces(void *key) {
    uint8_t signature[1000];
    size_t len = sizeof signature;
    EVP_MD_CTX *context = begin_signing(key);
    CHECK(EVP_DigestSignUpdate(context, MESSAGE, 3) == 1);
    CHECK(EVP_DigestSignUpdate(context, NULL, 0) == 1);
    CHECK(EVP_DigestSignUpdate(context, MESSAGE + 3, sizeof MESSAGE - 3) == 1);
    CHECK(EVP_DigestSignFinal(context, signature, &len) == 1);
    EVP_MD_CTX_free(context);
    CHECK(len == (size_t)EVP_PKEY_get_size(key) && is_valid(key, signature, len));
    CHECK(!is_valid(key, signature, len - 1) && !is_valid(key, NULL, 0));
    return NULL;
}

static void share_between_threads(EVP_PKEY *key) {
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++)
        CHECK(pthread_create(&threads[i], NULL, sign_in_pieces, key) == 0);
    for (size_t i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

static void share_with_a_child(EVP_PKEY *key) {
    const pid_t child = fork();
    sign_in_pieces(key);
    if (!child)
        _exit(0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void a_copy_never_signs_anothers_bytes(EVP_PKEY *key) {
    uint8_t signature[1000];
    size_t len = sizeof signature;
    EVP_MD_CTX *original = begin_signing(key), *copy = EVP_MD_CTX_new();
    CHECK(EVP_DigestSignUpdate(original, MESSAGE, 3) == 1 && EVP_MD_CTX_copy_ex(copy, original));
    CHECK(EVP_DigestSignUpdate(copy, MESSAGE + 3, sizeof MESSAGE - 3) == 1);
    CHECK(EVP_DigestSignFinal(original, signature, &len) != 1);
    EVP_MD_CTX_free(original);
    len = sizeof signature;
    CHECK(EVP_DigestSignFinal(copy, signature, &len) == 1 && is_valid(key, signature, len));
    EVP_MD_CTX_free(copy);
}

static void a_short_buffer_is_refused(EVP_PKEY *key) {
    size_t len = (size_t)EVP_PKEY_get_size(key) - 1;
    uint8_t *signature = malloc(len);
    EVP_MD_CTX *context = begin_signing(key);
    CHECK(EVP_DigestSign(context, signature, &len, MESSAGE, sizeof MESSAGE) != 1);
    EVP_MD_CTX_free(context);
    free(signature);
}

/* These calls hash the message themselves, and pass the digest on. */
static void a_digest_is_never_taken_for_the_message(EVP_PKEY *key) {
    uint8_t digest[64], signature[1000];
    size_t len = sizeof signature;
    unsigned written;
    EVP_MD *sha512 = EVP_MD_fetch(library, "SHA512", NULL);
    EVP_MD_CTX *signing = begin_signing(key), *hashing = EVP_MD_CTX_new();
    CHECK(EVP_Digest(MESSAGE, sizeof MESSAGE, digest, NULL, sha512, NULL));
    CHECK(EVP_DigestSign(signing, signature, &len, digest, sizeof digest) == 1);
    CHECK(EVP_DigestInit(hashing, sha512) && EVP_DigestUpdate(hashing, MESSAGE, sizeof MESSAGE));
    CHECK(EVP_VerifyFinal_ex(hashing, signature, (unsigned)len, key, library, NULL) != 1);
    CHECK(EVP_SignFinal_ex(hashing, signature, &written, key, library, NULL) != 1);

    const OSSL_PARAM named[] = {OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, "SHA512", 6),
                                OSSL_PARAM_END};
    EVP_PKEY_CTX *plain = EVP_PKEY_CTX_new_from_pkey(library, key, NULL);
    CHECK(EVP_PKEY_sign_init_ex(plain, named) != 1 && EVP_PKEY_verify_init_ex(plain, named) != 1);
    CHECK(EVP_PKEY_sign_init(plain) == 1 && EVP_PKEY_CTX_set_signature_md(plain, NULL) == 1);
    CHECK(EVP_PKEY_sign(plain, signature, &len, MESSAGE, sizeof MESSAGE) == 1);
    CHECK(is_valid(key, signature, len));
    EVP_PKEY_CTX_free(plain);
    EVP_MD_CTX_free(hashing);
    EVP_MD_CTX_free(signing);
    EVP_MD_free(sha512);
}

static int is_instance(const EVP_PKEY *key, const char *expected) {
    char name[64];
    return EVP_PKEY_get_utf8_string_param(key, "instance", name, sizeof name, NULL) &&
           !strcmp(name, expected);
}

static void a_seed_keeps_its_round(const char *name) {
    EVP_PKEY *key = generate(name), *imported = NULL;
    uint8_t seed[32];
    size_t len = sizeof seed;
    CHECK(is_instance(key, name) && EVP_PKEY_get_raw_private_key(key, seed, &len));
    CHECK(!EVP_PKEY_new_raw_private_key_ex(library, "uov-Ip-pkc-skc", NULL, seed, len));

    OSSL_PARAM *params = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(library, "uov-Ip-pkc-skc", NULL);
    CHECK(EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &params) && EVP_PKEY_fromdata_init(context) == 1);
    CHECK(EVP_PKEY_fromdata(context, &imported, EVP_PKEY_KEYPAIR, params) == 1);
    CHECK(is_instance(imported, name));
    OSSL_PARAM_free(params);
    EVP_PKEY_CTX_free(context);

    BIO *pem = BIO_new(BIO_s_mem());
    CHECK(PEM_write_bio_PrivateKey_ex(pem, key, NULL, NULL, 0, NULL, NULL, library, NULL));
    EVP_PKEY *read = PEM_read_bio_PrivateKey_ex(pem, NULL, NULL, NULL, library, NULL);
    CHECK(read && is_instance(read, name) && EVP_PKEY_eq(read, imported) == 1);
    BIO_free(pem);
    EVP_PKEY_free(read);
    EVP_PKEY_free(imported);
    EVP_PKEY_free(key);
}

/* A program that reads PEM itself, as a server does, goes through no store. */
static void a_windows_line_opens_a_key(EVP_PKEY *key) {
    PKCS8_PRIV_KEY_INFO *clear = EVP_PKEY2PKCS8(key);
    X509_SIG *encrypted =
        PKCS8_encrypt_ex(-1, EVP_aes_128_cbc(), "word", 4, NULL, 0, 1, clear, library, NULL);
    BIO *pem = BIO_new(BIO_s_mem());
    CHECK(encrypted && PEM_write_bio_PKCS8(pem, encrypted));
    ERR_clear_error();
    EVP_PKEY *read = PEM_read_bio_PrivateKey_ex(pem, NULL, NULL, "word\r", library, NULL);
    CHECK(read && EVP_PKEY_eq(read, key) == 1 && !ERR_peek_error());
    EVP_PKEY_free(read);
    BIO_free(pem);
    X509_SIG_free(encrypted);
    PKCS8_PRIV_KEY_INFO_free(clear);
}

static void use_own_keys(void) {
    EVP_PKEY *key = generate("mayo-r3-1"), *other = generate("MAYO-R3-1");
    EVP_PKEY *copy = EVP_PKEY_dup(key);
    CHECK(EVP_PKEY_eq(key, copy) == 1 && EVP_PKEY_eq(key, other) == 0);
    CHECK(EVP_PKEY_get_security_bits(key) == 128);
    EVP_PKEY_free(key);
    share_between_threads(copy);
    a_copy_never_signs_anothers_bytes(copy);
    a_short_buffer_is_refused(copy);
    a_windows_line_opens_a_key(copy);
    a_digest_is_never_taken_for_the_message(copy);
    EVP_PKEY_free(copy);
    EVP_PKEY_free(other);
    a_seed_keeps_its_round("uov-r2-Ip-pkc-skc");
    a_seed_keeps_its_round("uov-r3-Ip-pkc-skc");
}

static void a_wrong_pin_is_tried_once(EVP_PKEY *key) {
    const char *const reasons[] = {"cruet agent", "passphrase or PIN"};
    for (size_t i = 0; i < 2; i++) {
        uint8_t signature[1000];
        size_t len = sizeof signature;
        EVP_MD_CTX *context = begin_signing(key);
        ERR_clear_error();
        CHECK(EVP_DigestSign(context, signature, &len, MESSAGE, sizeof MESSAGE) != 1);
        CHECK(!strcmp(ERR_reason_error_string(ERR_peek_error()), reasons[i]));
        EVP_MD_CTX_free(context);
    }
}

static void use_given_key(const char *uri, char *pin) {
    UI_METHOD *prompt = UI_UTIL_wrap_read_pem_callback(PEM_def_callback, 0);
    OSSL_STORE_CTX *store = OSSL_STORE_open_ex(uri, library, NULL, prompt, pin, NULL, NULL, NULL);
    OSSL_STORE_INFO *found = store ? OSSL_STORE_load(store) : NULL;
    CHECK(found);
    EVP_PKEY *key = EVP_PKEY_dup(OSSL_STORE_INFO_get0_PKEY(found));
    OSSL_STORE_INFO_free(found);
    OSSL_STORE_close(store);
    UI_destroy_method(prompt);
    uint8_t secret[64];
    size_t len = sizeof secret;
    CHECK(key && !EVP_PKEY_get_raw_private_key(key, secret, &len));
    if (pin && !strcmp(pin, "wrong")) {
        a_wrong_pin_is_tried_once(key);
    } else {
        share_between_threads(key);
        share_with_a_child(key);
        a_copy_never_signs_anothers_bytes(key);
    }
    EVP_PKEY_free(key);
}

int main(int argc, char **argv) {
    library = OSSL_LIB_CTX_new();
    OSSL_PROVIDER *cruet = OSSL_PROVIDER_load(library, "cruet");
    OSSL_PROVIDER *standard = OSSL_PROVIDER_load(library, "default");
    CHECK(cruet && standard);
    if (argc > 1)
        use_given_key(argv[1], argv[2]);
    else
        use_own_keys();
    OSSL_PROVIDER_unload(cruet);
    OSSL_PROVIDER_unload(standard);
    OSSL_LIB_CTX_free(library);
    return 0;
}
