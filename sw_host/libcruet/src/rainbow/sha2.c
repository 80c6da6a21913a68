#include "sha2.h"

#include <string.h>

#include "compiler.h"
#include "cruet.h"

/* The fractional parts of the cube roots of the first 80 primes, and of the square roots of the
 * first 16. SHA-256 takes the upper halves. */
/* clang-format off */
static const uint64_t cube_roots[80] = {
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
};

static const uint64_t square_roots[16] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
    0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
    0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4,
};
/* clang-format on */

#define ROTATE(x, by) ((x) >> (by) | (x) << (8 * sizeof(x) - (by)))
#define BIG_SIGMA(x, a, b, c) ROTATE((x) ^ ROTATE(x, b - a) ^ ROTATE(x, c - a), a)
#define SMALL_SIGMA(x, a, b, c) (ROTATE(x, a) ^ ROTATE(x, b) ^ (x) >> (c))
#define APPLY(sigma, x, ...) sigma(x, __VA_ARGS__)
#define LIST(...) __VA_ARGS__

/* The compression function for one size of word; the last four arguments are the rotations of the
 * four sigma functions. The working variables stay put while their roles move through them. */
#define DEFINE_COMPRESS(name, word, rounds, big0, big1, small0, small1)                            \
    static void name(uint64_t chain[8], const uint8_t *block) {                                    \
        word w[16], v[8];                                                                          \
        for (unsigned i = 0; i < 8; i++)                                                           \
            v[i] = (word)chain[i];                                                                 \
        for (unsigned i = 0; i < 16; i++)                                                          \
            w[i] = (word)load_big_endian(block + i * sizeof(word), sizeof(word));                  \
        for (unsigned round = 0; round < rounds; round += 8) {                                     \
            for (unsigned t = round; round >= 16 && t < round + 8; t++)                            \
                w[t % 16] += APPLY(SMALL_SIGMA, w[(t + 1) % 16], LIST small0) + w[(t + 9) % 16] +  \
                             APPLY(SMALL_SIGMA, w[(t + 14) % 16], LIST small1);                    \
            CRUET_UNROLL                                                                           \
            for (unsigned i = 0; i < 8; i++) {                                                     \
                const word a = v[(8 - i) % 8], b = v[(9 - i) % 8], c = v[(10 - i) % 8];            \
                const word e = v[(12 - i) % 8], f = v[(13 - i) % 8], g = v[(14 - i) % 8];          \
                const word sum = v[7 - i] + APPLY(BIG_SIGMA, e, LIST big1) + (g ^ (e & (f ^ g))) + \
                                 (word)(cube_roots[round + i] >> (64 - 8 * sizeof(word))) +        \
                                 w[round % 16 + i];                                                \
                v[(11 - i) % 8] += sum;                                                            \
                v[7 - i] = sum + APPLY(BIG_SIGMA, a, LIST big0) + (b ^ ((a ^ b) & (b ^ c)));       \
            }                                                                                      \
        }                                                                                          \
        CRUET_UNROLL                                                                               \
        for (unsigned i = 0; i < 8; i++)                                                           \
            chain[i] = (word)(chain[i] + v[i]);                                                    \
        cruet_wipe(w, sizeof w);                                                                   \
    }

CRUET_INLINE uint64_t load_big_endian(const uint8_t *bytes, size_t len) {
    uint64_t value = 0;
    CRUET_UNROLL
    for (size_t i = 0; i < len; i++)
        value = value << 8 | bytes[i];
    return value;
}

static void store_big_endian(uint8_t *bytes, uint64_t value, size_t len) {
    for (; len--; value >>= 8)
        bytes[len] = (uint8_t)value;
}

DEFINE_COMPRESS(compress32, uint32_t, 64, (2, 13, 22), (6, 11, 25), (7, 18, 3), (17, 19, 10))
DEFINE_COMPRESS(compress64, uint64_t, 80, (28, 34, 39), (14, 18, 41), (1, 8, 7), (19, 61, 6))

static size_t word_bytes(const cruet_sha2 *sha) {
    return sha->digest_bytes == 32 ? 4 : 8;
}

static size_t buffered(const cruet_sha2 *sha) {
    return (size_t)sha->length % (16 * word_bytes(sha));
}

static void compress(cruet_sha2 *sha) {
    (word_bytes(sha) == 4 ? compress32 : compress64)(sha->chain, sha->block);
}

void cruet_sha2_begin(cruet_sha2 *sha, size_t digest_bytes) {
    sha->length = 0;
    sha->digest_bytes = digest_bytes;
    for (unsigned i = 0; i < 8; i++) {
        const uint64_t root = square_roots[digest_bytes == 48 ? 8 + i : i];
        sha->chain[i] = digest_bytes == 32 ? root >> 32 : root;
    }
}

void cruet_sha2_absorb(cruet_sha2 *sha, const uint8_t *data, size_t len) {
    while (len) {
        const size_t room = 16 * word_bytes(sha) - buffered(sha), taken = len < room ? len : room;
        memcpy(sha->block + buffered(sha), data, taken);
        sha->length += taken;
        data += taken;
        len -= taken;
        if (taken == room)
            compress(sha);
    }
}

void cruet_sha2_end(cruet_sha2 *sha, uint8_t *digest) {
    const size_t word = word_bytes(sha), block = 16 * word, used = buffered(sha);
    memset(sha->block + used, 0, block - used);
    sha->block[used] = 0x80;
    if (used >= block - 2 * word) {
        compress(sha);
        memset(sha->block, 0, block);
    }
    store_big_endian(sha->block + block - 8, sha->length * 8, 8);
    compress(sha);
    for (size_t i = 0; i * word < sha->digest_bytes; i++)
        store_big_endian(digest + i * word, sha->chain[i], word);
}
