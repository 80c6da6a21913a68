/* The AES-256 CTR_DRBG of NIST's known-answer programs, from which Rainbow draws everything.
 *
 * A draw is counter mode under the current key, so any part of it can be read without the rest.
 * Ending the draw changes the key. A generator with a secret seed must be wiped. */
#ifndef CRUET_RAINBOW_GENERATOR_H
#define CRUET_RAINBOW_GENERATOR_H

#include "aes256.h"
#include "context.h"

typedef struct {
    uint8_t key[CRUET_AES256_KEY_BYTES];
    uint8_t counter[CRUET_AES_BLOCK]; /* big-endian */
} rainbow_position;

typedef enum {
    RAINBOW_SECRET_SEED,
    RAINBOW_PUBLIC_SEED /* may use the back end's AES, tables and all */
} rainbow_secrecy;

typedef struct {
    const cruet_ctx *ctx;
    rainbow_secrecy secrecy;
    rainbow_position position;
    bool scheduled;
    union {
        cruet_aes256 secret;
        cruet_aes public;
    } schedule;
} rainbow_generator;

/* The seed has 32 bytes or more; only the first 48 count. */
void cruet_rainbow_seed(rainbow_generator *generator, const cruet_ctx *ctx, const uint8_t *seed,
                        size_t seed_len, rainbow_secrecy secrecy);

/* Goes back to the draw at which `position` was copied. */
void cruet_rainbow_resume(rainbow_generator *generator, const rainbow_position *position);

/* Reads `len` bytes of the current draw. */
void cruet_rainbow_peek(rainbow_generator *generator, uint8_t *out, size_t offset, size_t len);

/* Ends the current draw as one of `len` bytes. */
void cruet_rainbow_end_draw(rainbow_generator *generator, size_t len);

static inline void rainbow_draw(rainbow_generator *generator, uint8_t *out, size_t len) {
    cruet_rainbow_peek(generator, out, 0, len);
    cruet_rainbow_end_draw(generator, len);
}

#endif
