/* Little-endian words at any alignment. */
#ifndef CRUET_WORDS_H
#define CRUET_WORDS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The first `len` bytes of a word, up to 8; the rest are zero. */
static inline uint64_t cruet_load_part(const uint8_t *bytes, size_t len) {
    uint64_t word = 0;
    for (size_t i = 0; i < len; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static inline void cruet_store_part(uint8_t *bytes, uint64_t word, size_t len) {
    for (size_t i = 0; i < len; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
static inline uint64_t cruet_load64(const uint8_t *bytes) {
    uint64_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void cruet_store64(uint8_t *bytes, uint64_t word) {
    __builtin_memcpy(bytes, &word, sizeof word);
}
#else
static inline uint64_t cruet_load64(const uint8_t *bytes) {
    return cruet_load_part(bytes, 8);
}

static inline void cruet_store64(uint8_t *bytes, uint64_t word) {
    cruet_store_part(bytes, word, 8);
}
#endif

static inline void cruet_xor64(uint8_t *bytes, uint64_t word) {
    cruet_store64(bytes, cruet_load64(bytes) ^ word);
}

#endif
