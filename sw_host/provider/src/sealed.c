/* Reading a sealed key's file. Only its public fields are read here; the agent gets all of it. */
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/core_object.h>
#include <openssl/evp.h>
#include <openssl/params.h>

#include "decoder.h"
#include "key.h"
#include "passphrase.h"

/* Between the two decoders the body follows this mark, so that no other input is taken for one. */
static const char LABEL[] = SEALED_LABEL;

/* ---- From PEM, whose own decoder passes over labels that it does not know ---- */

static int pass_on(const provider_t *provider, span_t body, OSSL_CALLBACK *callback,
                   void *argument) {
    const size_t len = sizeof LABEL + body.len;
    uint8_t *marked = allocate(provider, len);
    if (!marked)
        return 0;
    memcpy(marked, LABEL, sizeof LABEL);
    memcpy(marked + sizeof LABEL, body.data, body.len);
    int object = OSSL_OBJECT_PKEY;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_int(OSSL_OBJECT_PARAM_TYPE, &object),
        OSSL_PARAM_construct_utf8_string(OSSL_OBJECT_PARAM_DATA_STRUCTURE, "CruetSealedKey", 0),
        OSSL_PARAM_construct_octet_string(OSSL_OBJECT_PARAM_DATA, marked, len),
        OSSL_PARAM_END,
    };
    const int result = callback(params, argument);
    OPENSSL_free(marked);
    return result;
}

static int decode_pem(void *self, OSSL_CORE_BIO *source, int selection UNUSED,
                      OSSL_CALLBACK *callback, void *argument, OSSL_PASSPHRASE_CALLBACK *ask UNUSED,
                      void *ask_argument UNUSED) {
    const provider_t *provider = self;
    BIO *input = BIO_new_from_core_bio(provider->library, source);
    pem_block_t block;
    const char *label = pem_block_read(&block, input) ? block.label : "";
    BIO_free(input);

    int result = NOT_FOR_THIS_DECODER;
    if (!strcmp(label, LABEL))
        result = pass_on(provider, (span_t){block.body, (size_t)block.len}, callback, argument);
    else if (!strcmp(label, OWN_SECRET_LABEL) || !strcmp(label, OWN_PUBLIC_LABEL))
        result = fail(provider, REASON_UNSUPPORTED, "the key's algorithm has no OID");
    pem_block_free(&block);
    return result;
}

const OSSL_DISPATCH pem_decoder_functions[] = {
    FUNCTION(DECODER_NEWCTX, decoder_newctx, new_plain_decoder),
    FUNCTION(DECODER_FREECTX, decoder_freectx, free_no_decoder),
    FUNCTION(DECODER_DECODE, decoder_decode, decode_pem),
    END_OF_FUNCTIONS,
};

/* ---- To a key ---- */

/* The sealed seed is followed by the name's length, the name, the public key and the checksum. */
static size_t offset_of_name(span_t body) {
    return SEALED_AT_SEED + body.data[SEALED_AT_SEED_LENGTH] + 1;
}

static bool is_intact(const provider_t *provider, span_t body) {
    uint8_t checksum[SEALED_CHECKSUM_BYTES];
    if (body.len <= SEALED_AT_SEED + sizeof checksum)
        return false;
    const size_t covered = body.len - sizeof checksum;
    const size_t at_name = offset_of_name(body);
    return at_name <= covered && at_name + body.data[at_name - 1] <= covered &&
           EVP_Q_digest(provider->library, SEALED_CHECKSUM, NULL, body.data, covered, checksum,
                        NULL) &&
           !memcmp(checksum, body.data + covered, sizeof checksum);
}

static pkey_t *public_part(const provider_t *provider, span_t body) {
    if (body.len && body.data[SEALED_AT_VERSION] > SEALED_VERSION) {
        fail(provider, REASON_BAD_KEY, "the sealed key is damaged, or from a later release");
        return NULL;
    }
    if (!is_intact(provider, body)) {
        fail(provider, REASON_BAD_KEY, "the sealed key is damaged");
        return NULL;
    }
    const size_t at_name = offset_of_name(body);
    const size_t at_public = at_name + body.data[at_name - 1];
    return key_from_name(
        provider, (span_t){body.data + at_name, at_public - at_name},
        (span_t){body.data + at_public, body.len - SEALED_CHECKSUM_BYTES - at_public});
}

/* The device checks the PIN at the first signature. */
static bool ask_for_pin(pkey_t *key, OSSL_PASSPHRASE_CALLBACK *ask, void *argument) {
    passphrase_t pin;
    const char *fault = passphrase_ask(&pin, "the sealed key (its PIN)", ask, argument)
                            ? fault_of_pin(&pin)
                            : "was not given";
    if (!fault) {
        const span_t line = passphrase_line(&pin);
        if ((key->pin = allocate(key->provider, line.len)))
            memcpy(key->pin, line.data, key->pin_len = line.len);
    }
    passphrase_wipe(&pin);
    if (fault)
        fail(key->provider, REASON_PASSPHRASE, "the sealed key needs its PIN, and this one %s",
             fault);
    return key->pin;
}

static bool add_secret_part(pkey_t *key, span_t body, OSSL_PASSPHRASE_CALLBACK *ask,
                            void *argument) {
    if (!(key->secret = allocate(key->provider, body.len)))
        return false;
    memcpy(key->secret, body.data, key->secret_len = body.len);
    key->place = SECRET_SEALED;
    return !(body.data[SEALED_AT_POLICY] & SEALED_POLICY_PIN) || ask_for_pin(key, ask, argument);
}

/* A memory BIO with what follows the mark, or null if there is no mark. */
static BIO *read_marked(const provider_t *provider, OSSL_CORE_BIO *source) {
    BIO *input = BIO_new_from_core_bio(provider->library, source), *body = NULL;
    char piece[4096];
    if (input && BIO_read(input, piece, sizeof LABEL) == sizeof LABEL &&
        !memcmp(piece, LABEL, sizeof LABEL) && (body = BIO_new(BIO_s_mem())))
        for (int len; (len = BIO_read(input, piece, sizeof piece)) > 0;)
            BIO_write(body, piece, len); /* the checksum shows if this failed */
    BIO_free(input);
    return body;
}

static int decode_sealed(void *provider, OSSL_CORE_BIO *source, int selection,
                         OSSL_CALLBACK *callback, void *argument, OSSL_PASSPHRASE_CALLBACK *ask,
                         void *ask_argument) {
    BIO *memory = read_marked(provider, source);
    if (!memory)
        return NOT_FOR_THIS_DECODER;
    span_t body;
    body.len = (size_t)BIO_get_mem_data(memory, &body.data);
    pkey_t *key = public_part(provider, body);
    const bool to_sign = !selection || selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY;
    const bool ok = key && (!to_sign || add_secret_part(key, body, ask, ask_argument));
    BIO_free(memory);
    if (ok)
        return key_deliver(key, callback, argument);
    key_free(key);
    return refuse_secret_key();
}

static int reads_keys(void *provider UNUSED, int selection) {
    return !selection || selection & OSSL_KEYMGMT_SELECT_KEYPAIR;
}

const OSSL_DISPATCH sealed_decoder_functions[] = {
    FUNCTION(DECODER_NEWCTX, decoder_newctx, new_plain_decoder),
    FUNCTION(DECODER_FREECTX, decoder_freectx, free_no_decoder),
    FUNCTION(DECODER_DOES_SELECTION, decoder_does_selection, reads_keys),
    FUNCTION(DECODER_DECODE, decoder_decode, decode_sealed),
    END_OF_FUNCTIONS,
};
