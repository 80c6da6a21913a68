/* AES-256 (FIPS 197) in constant time, for secret keys. */
#ifndef CRUET_RAINBOW_AES256_H
#define CRUET_RAINBOW_AES256_H

#include "aes.h"

enum {
    CRUET_AES256_KEY_BYTES = 32,
    CRUET_AES256_ROUNDS = 14
};

typedef struct {
    uint32_t round_keys[CRUET_AES256_ROUNDS + 1][8]; /* bitsliced */
} cruet_aes256;

void cruet_aes256_init(cruet_aes256 *aes, const uint8_t *key);

/* Encrypts `count` blocks in place. */
void cruet_aes256_encrypt(const cruet_aes256 *aes, uint8_t *blocks, size_t count);

/* The schedule in the form that a back end's counter mode takes, for a public key. */
void cruet_aes256_init_public(cruet_aes *aes, const uint8_t *key);

#endif
