/* AES-128 in counter mode. Every key is public, so an implementation may use tables. */
#ifndef CRUET_AES_H
#define CRUET_AES_H

#include <stddef.h>
#include <stdint.h>

enum {
    CRUET_AES_BLOCK = 16
};

typedef struct {
    _Alignas(16) uint8_t round_keys[15][CRUET_AES_BLOCK];
    unsigned rounds; /* 4 or 10; 14 with an AES-256 schedule, for aes_ctr only */
} cruet_aes;

/* Encrypts the big-endian integers first, first + 1, ... into `count` blocks, at any alignment. */
typedef void cruet_aes_ctr(const cruet_aes *aes, uint8_t *out, uint32_t first, size_t count);

/* A key that makes so many blocks that it pays to work out more in advance. */
typedef struct {
    cruet_aes aes;
#ifdef __x86_64__
    _Alignas(32) uint8_t head_starts[256][CRUET_AES_BLOCK]; /* see x86/stream.h */
#endif
} cruet_stream;

typedef void cruet_stream_ctr(const cruet_stream *stream, uint8_t *out, uint32_t first,
                              size_t count);

cruet_aes_ctr cruet_portable_aes_ctr;

/* `iv`, unless null, is XORed into every counter block, by way of the first round key. */
void cruet_aes_init(cruet_aes *aes, const uint8_t *key, const uint8_t *iv, unsigned rounds);

#endif
