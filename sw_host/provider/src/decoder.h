/* What the decoders share. */
#ifndef CRUET_PROVIDER_DECODER_H
#define CRUET_PROVIDER_DECODER_H

#include <openssl/bio.h>

#include "provider.h"

/* What a decoder returns when the input is for another: carry on. */
enum {
    NOT_FOR_THIS_DECODER = 1
};

/* What a decoder returns when it refuses a secret key. It has added the error. */
int refuse_secret_key(void);

typedef struct {
    char *label, *header;
    uint8_t *body;
    long len;
} pem_block_t;

/* Reads the next block of `input`, which may be null, and adds no error. Free it either way. */
bool pem_block_read(pem_block_t *block, BIO *input);
void pem_block_free(pem_block_t *block);

/* A decoder whose only state is the provider. */
OSSL_FUNC_decoder_newctx_fn new_plain_decoder;
OSSL_FUNC_decoder_freectx_fn free_no_decoder;

#endif
