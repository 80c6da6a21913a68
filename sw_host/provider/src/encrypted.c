/* Opening a key that `cruet` encrypted from a passphrase file with a carriage return or a
 * byte-order mark, which OpenSSL counts as part of the passphrase.
 *
 * OpenSSL's own decoder ends the search at a wrong passphrase. This one turns PEM into PEM, and so
 * runs before it. It lets OpenSSL try first, which leaves other keys and all prompts as they were.
 */
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "decoder.h"
#include "passphrase.h"
#include "types.h"

enum {
    DER_SEQUENCE = V_ASN1_CONSTRUCTED | V_ASN1_SEQUENCE,
    /* No OSSL_OBJECT type, so that a store takes the text for the next decoder's and not its own.
     */
    UNDECODED_OBJECT = -1,
};

static X509_SIG *read_pem(BIO *input) {
    pem_block_t block;
    X509_SIG *encrypted = NULL;
    if (pem_block_read(&block, input) && !*block.header && !strcmp(block.label, PEM_STRING_PKCS8))
        encrypted = d2i_X509_SIG(NULL, &(const uint8_t *){block.body}, block.len);
    pem_block_free(&block);
    return encrypted;
}

/* Where no format is named, DER comes this way too. */
static X509_SIG *read_encrypted(const provider_t *provider, OSSL_CORE_BIO *source) {
    ERR_set_mark();
    BIO *input = BIO_new_from_core_bio(provider->library, source);
    const long start = input ? BIO_tell(input) : -1;
    uint8_t first = 0;
    X509_SIG *encrypted = NULL;
    if (start >= 0 && BIO_read(input, &first, 1) == 1 && BIO_seek(input, start) >= 0)
        encrypted = first == DER_SEQUENCE ? d2i_PKCS8_bio(input, NULL) : read_pem(input);
    BIO_free(input);
    ERR_pop_to_mark();
    return encrypted;
}

/* Gives the next decoder one of the two. */
static int pass_on(const X509_SIG *encrypted, const PKCS8_PRIV_KEY_INFO *clear,
                   OSSL_CALLBACK *callback, void *argument) {
    BIO *pem = BIO_new(BIO_s_secmem());
    int result = 0, object = UNDECODED_OBJECT;
    if (pem && (clear ? PEM_write_bio_PKCS8_PRIV_KEY_INFO(pem, clear)
                      : PEM_write_bio_PKCS8(pem, encrypted))) {
        char *text;
        const size_t len = (size_t)BIO_get_mem_data(pem, &text);
        const OSSL_PARAM params[] = {
            OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &object),
            OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_DATA, text, len),
            OSSL_PARAM_END,
        };
        result = callback(params, argument);
    }
    BIO_free(pem);
    return result;
}

static bool is_ours(const provider_t *provider, const PKCS8_PRIV_KEY_INFO *clear) {
    const ASN1_OBJECT *algorithm;
    char oid[64] = "";
    PKCS8_pkey_get0(&algorithm, NULL, NULL, NULL, clear);
    OBJ_obj2txt(oid, sizeof oid, algorithm, 1);
    for (size_t i = 0; i < cruet_alg_count(); i++) {
        const key_type_t *type = type_of(provider, cruet_alg_at(i));
        if (type && type_instances_with_oid(type, oid).count)
            return true;
    }
    return false;
}

static PKCS8_PRIV_KEY_INFO *decrypt_as_cruet_does(const provider_t *provider,
                                                  const X509_SIG *encrypted,
                                                  OSSL_PASSPHRASE_CALLBACK *ask, void *argument) {
    passphrase_t given;
    PKCS8_PRIV_KEY_INFO *clear = NULL;
    ERR_set_mark();
    if (passphrase_recall(&given, ask, argument)) {
        const span_t line = passphrase_line(&given);
        if (line.len != given.len)
            clear = PKCS8_decrypt_ex(encrypted, (const char *)line.data, (int)line.len,
                                     provider->library, NULL);
    }
    ERR_pop_to_mark();
    passphrase_wipe(&given);
    if (clear && is_ours(provider, clear))
        return clear;
    PKCS8_PRIV_KEY_INFO_free(clear);
    return NULL;
}

static int decode(void *provider, OSSL_CORE_BIO *source, int selection UNUSED,
                  OSSL_CALLBACK *callback, void *argument, OSSL_PASSPHRASE_CALLBACK *ask,
                  void *ask_argument) {
    X509_SIG *encrypted = read_encrypted(provider, source);
    if (!encrypted)
        return NOT_FOR_THIS_DECODER;
    ERR_set_mark();
    int result = pass_on(encrypted, NULL, callback, argument);
    /* One wrong passphrase in 256 gives sound padding, and OpenSSL then reports no failure. */
    const bool may_be_wrong = result || ERR_GET_LIB(ERR_peek_last_error()) == ERR_LIB_PKCS12;
    PKCS8_PRIV_KEY_INFO *clear =
        may_be_wrong ? decrypt_as_cruet_does(provider, encrypted, ask, ask_argument) : NULL;
    if (clear) {
        ERR_pop_to_mark();
        result = pass_on(NULL, clear, callback, argument);
    } else {
        ERR_clear_last_mark();
    }
    PKCS8_PRIV_KEY_INFO_free(clear);
    X509_SIG_free(encrypted);
    return result;
}

const OSSL_DISPATCH encrypted_decoder_functions[] = {
    FUNCTION(DECODER_NEWCTX, decoder_newctx, new_plain_decoder),
    FUNCTION(DECODER_FREECTX, decoder_freectx, free_no_decoder),
    FUNCTION(DECODER_DECODE, decoder_decode, decode),
    END_OF_FUNCTIONS,
};
