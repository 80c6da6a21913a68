/* SHA-256, SHA-384 and SHA-512 (FIPS 180-4), of fewer than 2^61 bytes. */
#ifndef CRUET_RAINBOW_SHA2_H
#define CRUET_RAINBOW_SHA2_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t chain[8];
    uint64_t length, digest_bytes;
    uint8_t block[128];
} cruet_sha2;

/* `digest_bytes` is 32, 48 or 64. */
void cruet_sha2_begin(cruet_sha2 *sha, size_t digest_bytes);
void cruet_sha2_absorb(cruet_sha2 *sha, const uint8_t *data, size_t len);

/* The caller wipes the state. */
void cruet_sha2_end(cruet_sha2 *sha, uint8_t *digest);

#endif
