/* Vectors of the width that a file is compiled for: 256 bits, or 512 if it defines CRUET_WIDE.
 * At either width, CRUET_AVX512 says that it has that extension's registers and instructions.
 *
 * Both widths have VECTOR, the type `vector` with C's bitwise operators, load, store, repeated,
 * and strips: the bytes of every cell that one pass over the terms covers. */
#ifndef CRUET_VECTORS_H
#define CRUET_VECTORS_H

#include <immintrin.h>

#include "compiler.h"
#include "words.h"
#include "x86.h"

enum {
    QUARTER = 8,
    HALF = 16,
    HIGH_LANE = 0xf0,   /* a blend of 32-bit words that replaces the second lane */
    SWAP_MIDDLE = 0xd8, /* a permutation of four 64-bit words into the order 0, 2, 1, 3 */
#ifdef CRUET_AVX512
    REGISTERS = 32
#else
    REGISTERS = 16
#endif
};

#define LOW_NIBBLES UINT64_C(0x0f0f0f0f0f0f0f0f)

CRUET_INLINE __m128i load_half(const uint8_t *bytes) {
    return _mm_loadu_si128((const void *)bytes);
}

CRUET_INLINE void store_half(uint8_t *bytes, __m128i half) {
    _mm_storeu_si128((void *)bytes, half);
}

CRUET_INLINE void add_to_half(uint8_t *bytes, __m128i half) {
    store_half(bytes, load_half(bytes) ^ half);
}

#ifdef CRUET_WIDE
#include "vectors512.h"
#else
#include "vectors256.h"
#endif

CRUET_INLINE void add_to(uint8_t *bytes, vector v) {
    store(bytes, load(bytes) ^ v);
}

/* The 16 bytes at `bytes` in every lane. */
CRUET_INLINE vector load_lanes(const uint8_t *bytes) {
    return in_every_lane(load_half(bytes));
}

CRUET_INLINE vector low_nibbles(vector v) {
    return v & repeated(LOW_NIBBLES);
}

/* mix_nibbles takes the low nibbles of `low` and the high nibbles of `high`. In AVX-512 each of
 * these two is one instruction, given by its truth table. */
#if defined(CRUET_AVX512) && !defined(CRUET_EMULATE_GFNI)
/* A function's truth table is its value on these three bytes. */
enum {
    INPUT_A = 0xf0,
    INPUT_B = 0xcc,
    INPUT_C = 0xaa,
    A_IF_C_ELSE_B = (INPUT_A & INPUT_C) | (INPUT_B & ~INPUT_C),
    SUM_OF_THREE = INPUT_A ^ INPUT_B ^ INPUT_C
};

CRUET_INLINE vector mix_nibbles(vector low, vector high) {
    return by_truth_table(low, high, repeated(LOW_NIBBLES), A_IF_C_ELSE_B);
}

CRUET_INLINE vector accumulate_two(vector sum, vector a, vector b) {
    return by_truth_table(sum, a, b, SUM_OF_THREE);
}
#else
CRUET_INLINE vector mix_nibbles(vector low, vector high) {
    return high ^ low_nibbles(low ^ high);
}

CRUET_INLINE vector accumulate_two(vector sum, vector a, vector b) {
    return sum ^ a ^ b;
}
#endif

/* Transposes each pair of bytes as a 2 x 2 matrix of nibbles: `a` gets the low ones. */
CRUET_INLINE void trade_nibbles(vector *a, vector *b) {
#ifdef CRUET_AVX512
    const vector lows = mix_nibbles(*a, nibbles_up(*b));
    *b = mix_nibbles(nibbles_down(*a), *b);
    *a = lows;
#else
    const vector swap = low_nibbles(nibbles_down(*a) ^ *b);
    *a ^= nibbles_up(swap);
    *b ^= swap;
#endif
}

#endif
