/* What the files of the Cortex-M4 back end share. Its multipliers are plain scalars, one a byte. */
#ifndef CRUET_M4_H
#define CRUET_M4_H

#include "backend.h"

extern const cruet_kernels cruet_m4_kernels;
cruet_aes_ctr cruet_m4_aes_ctr;
cruet_keccak cruet_m4_keccak;

/* A word that may be unaligned, and may stand for bytes. */
typedef uint32_t __attribute__((aligned(1), may_alias)) cruet_m4_word;

/* The functions below let cells decide addresses. Give them public cells only. */

/* Like the combine kernel, and over twice as fast where there are many outputs. `tables` is
 * word-aligned, has the size given here, and is left holding secrets. */
size_t cruet_m4_tables_bytes(size_t terms);
void cruet_m4_combine_public(const cruet_gf *gf, const cruet_sum *sum, uint8_t *tables);

/* A scalar times every byte. Making it is constant-time. */
typedef union {
    uint32_t words[64];
    uint8_t times[256];
} cruet_m4_products;

/* Fills in the first `count` products; `count` is a power of two from 4 up. */
void cruet_m4_tabulate(const cruet_field *field, cruet_m4_products *products, uint8_t scalar,
                       size_t count);

/* out += that scalar times the cell. */
void cruet_m4_add_product(uint8_t *out, const cruet_m4_products *products, const uint8_t *cell,
                          size_t width);

#endif
