/* Reading SubjectPublicKeyInfo and PKCS#8. OpenSSL's own decoders undo PEM and encryption first. */
#include "decoder.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include "der.h"

enum {
    LOADER_LEVELS = 4
};

/* OpenSSL's file loader drops a decoder's errors, back to the latest mark, at each level of its
 * search, and reports only "unsupported". A mark for each level lets the reason reach the user. */
int refuse_secret_key(void) {
    for (int level = 0; level < LOADER_LEVELS; level++)
        ERR_set_mark();
    return 0;
}

bool pem_block_read(pem_block_t *block, BIO *input) {
    *block = (pem_block_t){0};
    ERR_set_mark();
    const bool found =
        input && PEM_read_bio(input, &block->label, &block->header, &block->body, &block->len) > 0;
    ERR_pop_to_mark();
    return found;
}

void pem_block_free(pem_block_t *block) {
    OPENSSL_free(block->label);
    OPENSSL_free(block->header);
    OPENSSL_clear_free(block->body, (size_t)block->len); /* it may be anybody's secret key */
}

void *new_plain_decoder(void *provider) {
    return provider;
}

void free_no_decoder(void *decoder UNUSED) {
}

static int decode(const key_type_t *type, OSSL_CORE_BIO *source, bool secret,
                  OSSL_CALLBACK *callback, void *argument) {
    BIO *input = BIO_new_from_core_bio(type->provider->library, source);
    pkey_t *key = key_new(type);
    der_outcome_t outcome = DER_REFUSED;
    if (input && key)
        outcome = secret ? der_read_secret(key, input) : der_read_public(key, input);
    BIO_free(input);
    if (outcome == DER_READ)
        return key_deliver(key, callback, argument);
    key_free(key);
    if (outcome == DER_FOREIGN)
        return NOT_FOR_THIS_DECODER;
    return secret ? refuse_secret_key() : 0;
}

static int decode_public(void *type, OSSL_CORE_BIO *source, int selection UNUSED,
                         OSSL_CALLBACK *callback, void *argument,
                         OSSL_PASSPHRASE_CALLBACK *ask UNUSED, void *ask_argument UNUSED) {
    return decode(type, source, false, callback, argument);
}

static int decode_secret(void *type, OSSL_CORE_BIO *source, int selection UNUSED,
                         OSSL_CALLBACK *callback, void *argument,
                         OSSL_PASSPHRASE_CALLBACK *ask UNUSED, void *ask_argument UNUSED) {
    return decode(type, source, true, callback, argument);
}

/* A selection of 0 means whatever the input holds. */
static int reads_secret(void *provider UNUSED, int selection) {
    return !selection || selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
}

static int reads_public(void *provider UNUSED, int selection) {
    return !selection ||
           (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) == OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
}

/* types.c adds the constructor. */
const OSSL_DISPATCH public_decoder_functions[DECODER_FUNCTIONS - 1] = {
    FUNCTION(DECODER_FREECTX, decoder_freectx, free_no_decoder),
    FUNCTION(DECODER_DOES_SELECTION, decoder_does_selection, reads_public),
    FUNCTION(DECODER_DECODE, decoder_decode, decode_public),
    END_OF_FUNCTIONS,
};

const OSSL_DISPATCH secret_decoder_functions[DECODER_FUNCTIONS - 1] = {
    FUNCTION(DECODER_FREECTX, decoder_freectx, free_no_decoder),
    FUNCTION(DECODER_DOES_SELECTION, decoder_does_selection, reads_secret),
    FUNCTION(DECODER_DECODE, decoder_decode, decode_secret),
    END_OF_FUNCTIONS,
};
