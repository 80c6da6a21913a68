// Entry points to libcruet's AES, SHAKE256 and field arithmetic, which it does not export.

#include "aes.h"
#include "shake.h"
#include "solve.h"

void aes_ctr_block(uint8_t *out, const uint8_t *key, const uint8_t *iv, uint32_t counter,
                   unsigned rounds) {
    cruet_aes aes;
    cruet_aes_init(&aes, key, iv, rounds);
    cruet_portable_aes_ctr(&aes, out, counter, 1);
}

void shake256(uint8_t *out, unsigned out_length, const uint8_t *data, unsigned length) {
    cruet_shake shake;
    cruet_shake_init(&shake, cruet_portable_keccak);
    cruet_shake_absorb(&shake, data, length);
    cruet_shake_squeeze(&shake, out, out_length);
}

static cruet_gf field_of(unsigned bits) {
    cruet_gf gf;
    cruet_gf_init(&gf, bits == 4 ? &cruet_gf16 : &cruet_gf256, &cruet_portable_kernels);
    return gf;
}

void add_dot_product(uint8_t *out, const uint8_t *cells, unsigned width, const uint8_t *scalars,
                     unsigned terms, unsigned bits) {
    static _Alignas(32) uint8_t multipliers[512 * 32];
    const cruet_gf gf = field_of(bits);
    const cruet_scalars vector = {scalars, 0, 8 / bits, 0};
    const cruet_weights weights = cruet_weigh(&gf, multipliers, vector, terms, 1);
    cruet_combine(&gf, out, width, weights, cells, width, terms, width);
}

int solve(uint8_t *solution, const uint8_t *columns, unsigned width, unsigned unknowns,
          unsigned bits) {
    static _Alignas(32) uint8_t scratch[1 << 18];
    const cruet_gf gf = field_of(bits);
    const cruet_system system = {columns, width, unknowns, width * 8 / bits,
                                 columns + unknowns * width};
    return cruet_solve(&gf, solution, &system, scratch);
}
