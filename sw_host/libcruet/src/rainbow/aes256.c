/* Two blocks at a time, in eight planes of 32 bits. Plane k holds bit k of every byte: a row of the
 * state in each of its bytes, and there column c of block b at bit 2 c + b.
 *
 * The S-box inverts in the tower field of tower.c, where an inverse comes down to a few products in
 * the field below. */
#include "aes256.h"

#include "compiler.h"
#include "cruet.h"
#include "planes.h"

enum {
    PLANES = 8,
    KEY_WORDS = 8,
    SCHEDULE_WORDS = 4 * (CRUET_AES256_ROUNDS + 1),
    AFFINE_CONSTANT = 0x63
};

/* Bit matrices by columns: the isomorphism that sends x to 0x7a, and its inverse followed by the
 * linear part of the S-box. Of the eight isomorphisms, this one takes the fewest XORs. */
static const uint8_t TO_TOWER[PLANES] = {0x01, 0x7a, 0x45, 0x48, 0x60, 0xf4, 0x6a, 0x9a};
static const uint8_t FROM_TOWER[PLANES] = {0x1f, 0x06, 0xab, 0x30, 0xf9, 0x39, 0xc8, 0x40};

typedef struct {
    uint32_t lo, hi;
} gf4;

typedef struct {
    gf4 lo, hi;
} gf16;

CRUET_INLINE gf4 add4(gf4 x, gf4 y) {
    return (gf4){x.lo ^ y.lo, x.hi ^ y.hi};
}

CRUET_INLINE gf4 multiply4(gf4 x, gf4 y) {
    const uint32_t lows = x.lo & y.lo;
    return (gf4){lows ^ (x.hi & y.hi), lows ^ ((x.lo ^ x.hi) & (y.lo ^ y.hi))};
}

/* In GF(4) this is also the inverse. */
CRUET_INLINE gf4 square4(gf4 x) {
    return (gf4){x.lo ^ x.hi, x.hi};
}

CRUET_INLINE gf4 times_a(gf4 x) {
    return (gf4){x.hi, x.lo ^ x.hi};
}

CRUET_INLINE gf16 add16(gf16 x, gf16 y) {
    return (gf16){add4(x.lo, y.lo), add4(x.hi, y.hi)};
}

CRUET_INLINE gf16 multiply16(gf16 x, gf16 y) {
    const gf4 lows = multiply4(x.lo, y.lo);
    return (gf16){add4(lows, times_a(multiply4(x.hi, y.hi))),
                  add4(lows, multiply4(add4(x.lo, x.hi), add4(y.lo, y.hi)))};
}

/* a b x^2 */
CRUET_INLINE gf16 scaled_square16(gf16 x) {
    return (gf16){times_a(times_a(square4(x.hi))), add4(times_a(square4(x.lo)), square4(x.hi))};
}

/* The conjugate (hi, hi + lo), divided by the norm. */
CRUET_INLINE gf16 invert16(gf16 x) {
    const gf4 sum = add4(x.lo, x.hi);
    const gf4 scale = square4(add4(times_a(square4(x.hi)), multiply4(x.lo, sum)));
    return (gf16){multiply4(sum, scale), multiply4(x.hi, scale)};
}

CRUET_INLINE void transform(uint32_t out[PLANES], const uint8_t matrix[PLANES],
                            const uint32_t in[PLANES], unsigned constant) {
    CRUET_UNROLL
    for (unsigned row = 0; row < PLANES; row++) {
        uint32_t sum = constant >> row & 1 ? UINT32_MAX : 0;
        CRUET_UNROLL
        for (unsigned column = 0; column < PLANES; column++)
            sum ^= matrix[column] >> row & 1 ? in[column] : 0;
        out[row] = sum;
    }
}

static void sub_bytes(uint32_t planes[PLANES]) {
    uint32_t t[PLANES];
    transform(t, TO_TOWER, planes, 0);
    const gf16 lo = {{t[0], t[1]}, {t[2], t[3]}}, hi = {{t[4], t[5]}, {t[6], t[7]}};
    const gf16 sum = add16(lo, hi);
    const gf16 scale = invert16(add16(scaled_square16(hi), multiply16(lo, sum)));
    const gf16 x = multiply16(sum, scale), y = multiply16(hi, scale);
    const uint32_t inverse[PLANES] = {x.lo.lo, x.lo.hi, x.hi.lo, x.hi.hi,
                                      y.lo.lo, y.lo.hi, y.hi.lo, y.hi.hi};
    transform(planes, FROM_TOWER, inverse, AFFINE_CONSTANT);
}

CRUET_INLINE uint32_t rotate_right(uint32_t word, unsigned by) {
    return word >> by | word << (32 - by);
}

/* Rows 1 and 3 turn by one column, then rows 2 and 3 by two. */
CRUET_INLINE uint32_t shift_rows(uint32_t plane) {
    plane = (plane & 0x00ff00ff) | (plane & 0xfc00fc00) >> 2 | (plane & 0x03000300) << 6;
    const uint32_t moved = (plane ^ plane >> 4) & 0x0f0f0000;
    return plane ^ moved ^ moved << 4;
}

static void finish_round(uint32_t planes[PLANES], const uint32_t key[PLANES]) {
    const uint32_t last = shift_rows(planes[PLANES - 1]), overflow = last ^ rotate_right(last, 8);
    uint32_t carried = 0;
    CRUET_UNROLL
    for (unsigned k = 0; k < PLANES; k++) {
        const uint32_t plane = shift_rows(planes[k]), pairs = plane ^ rotate_right(plane, 8);
        const uint32_t doubled = carried ^ (0x1b >> k & 1 ? overflow : 0);
        planes[k] = doubled ^ rotate_right(plane, 8) ^ rotate_right(pairs, 16) ^ key[k];
        carried = pairs;
    }
}

/* Between columns, 2 c + b being column c of block b, and planes. It is its own inverse. */
static void transpose(uint32_t words[PLANES]) {
    rainbow_transpose(words, PLANES);
}

static uint32_t sub_word(uint32_t planes[PLANES], uint32_t word) {
    CRUET_UNROLL
    for (unsigned k = 0; k < PLANES; k++)
        planes[k] = word >> k;
    sub_bytes(planes);
    uint32_t result = 0;
    CRUET_UNROLL
    for (unsigned k = 0; k < PLANES; k++)
        result |= (planes[k] & 0x01010101) << k;
    return result;
}

static void expand_key(uint32_t schedule[SCHEDULE_WORDS], const uint8_t *key) {
    uint32_t planes[PLANES];
    for (unsigned i = 0; i < KEY_WORDS; i++)
        schedule[i] = rainbow_load32(key + 4 * i);
    for (unsigned i = KEY_WORDS; i < SCHEDULE_WORDS; i++) {
        uint32_t word = schedule[i - 1];
        if (i % 4 == 0)
            word = sub_word(planes, word);
        if (i % KEY_WORDS == 0)
            word = rotate_right(word, 8) ^ 1u << (i / KEY_WORDS - 1);
        schedule[i] = schedule[i - KEY_WORDS] ^ word;
    }
    cruet_wipe(planes, sizeof planes);
}

void cruet_aes256_init_public(cruet_aes *aes, const uint8_t *key) {
    uint32_t schedule[SCHEDULE_WORDS];
    expand_key(schedule, key);
    aes->rounds = CRUET_AES256_ROUNDS;
    for (unsigned i = 0; i < SCHEDULE_WORDS; i++)
        rainbow_store32(aes->round_keys[i / 4] + i % 4 * 4, schedule[i]);
}

void cruet_aes256_init(cruet_aes256 *aes, const uint8_t *key) {
    uint32_t schedule[SCHEDULE_WORDS];
    expand_key(schedule, key);
    for (unsigned round = 0; round <= CRUET_AES256_ROUNDS; round++) {
        CRUET_UNROLL
        for (unsigned i = 0; i < PLANES; i++)
            aes->round_keys[round][i] = schedule[4 * round + i / 2];
        transpose(aes->round_keys[round]);
    }
    cruet_wipe(schedule, sizeof schedule);
}

static void encrypt_planes(const cruet_aes256 *aes, uint32_t planes[PLANES]) {
    for (unsigned k = 0; k < PLANES; k++)
        planes[k] ^= aes->round_keys[0][k];
    for (unsigned round = 1; round < CRUET_AES256_ROUNDS; round++) {
        sub_bytes(planes);
        finish_round(planes, aes->round_keys[round]);
    }
    sub_bytes(planes);
    for (unsigned k = 0; k < PLANES; k++)
        planes[k] = shift_rows(planes[k]) ^ aes->round_keys[CRUET_AES256_ROUNDS][k];
}

void cruet_aes256_encrypt(const cruet_aes256 *aes, uint8_t *blocks, size_t count) {
    uint32_t words[PLANES];
    for (size_t at = 0; at < count; at += 2) {
        /* A last block on its own fills both places. */
        uint8_t *first = blocks + at * CRUET_AES_BLOCK;
        uint8_t *pair[2] = {first, at + 1 < count ? first + CRUET_AES_BLOCK : first};
        CRUET_UNROLL
        for (unsigned i = 0; i < PLANES; i++)
            words[i] = rainbow_load32(pair[i % 2] + i / 2 * 4);
        transpose(words);
        encrypt_planes(aes, words);
        transpose(words);
        CRUET_UNROLL
        for (unsigned i = 0; i < PLANES; i++)
            rainbow_store32(pair[i % 2] + i / 2 * 4, words[i]);
    }
    cruet_wipe(words, sizeof words);
}
