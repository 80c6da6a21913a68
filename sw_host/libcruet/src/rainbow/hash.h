/* The level's hash function H, from the library or from the context's hooks. */
#ifndef CRUET_RAINBOW_HASH_H
#define CRUET_RAINBOW_HASH_H

#include "context.h"

/* H(first | second). The digest may replace `first`. */
void cruet_rainbow_hash(const cruet_ctx *ctx, uint8_t *digest, const uint8_t *first,
                        size_t first_len, const uint8_t *second, size_t second_len);

/* The cell that the public map must give for a message's digest and a salt. */
void cruet_rainbow_target(const cruet_ctx *ctx, uint8_t *target, const uint8_t *digest,
                          const uint8_t *salt);

void cruet_rainbow_begin_message(cruet_ctx *ctx);
void cruet_rainbow_absorb_message(cruet_ctx *ctx, const uint8_t *data, size_t len);
void cruet_rainbow_end_message(cruet_ctx *ctx, uint8_t *digest);

#endif
