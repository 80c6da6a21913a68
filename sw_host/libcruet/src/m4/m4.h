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

enum {
    CRUET_M4_PRODUCTS = 256
};

/* Writes the scalar times every byte, or every element, to a word-aligned table, in constant time.
 */
void cruet_m4_tabulate_bytes(const cruet_gf *gf, uint8_t *products, uint8_t scalar);
void cruet_m4_tabulate_elements(const cruet_gf *gf, uint8_t *products, uint8_t scalar);

/* out += the cell times the scalar whose products with every byte these are. */
void cruet_m4_add_product(uint8_t *out, const uint8_t *products, const uint8_t *cell, size_t width);

#endif
