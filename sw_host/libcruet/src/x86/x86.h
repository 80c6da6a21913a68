/* What the files of the two x86 back ends share. */
#ifndef CRUET_X86_H
#define CRUET_X86_H

#include "backend.h"

enum {
    HALF = 16,
    VECTOR = 32
};

extern const cruet_engine cruet_avx2_engine, cruet_gfni_engine;
extern const cruet_kernels cruet_avx2_kernels, cruet_gfni_kernels;
extern const cruet_bulk cruet_avx2_tower;

cruet_aes_ctr cruet_aesni_ctr;
void cruet_aesni_stream_setup(cruet_stream *stream);
cruet_stream_ctr cruet_aesni_stream_ctr, cruet_vaes_stream_ctr;
cruet_keccak cruet_bmi_keccak;

/* A sum of cells narrower than half a vector, by way of padded copies. */
void cruet_x86_combine_narrow(const cruet_gf *gf, const cruet_sum *sum);

void cruet_x86_pick(const cruet_gf *gf, uint8_t *scalars, const uint8_t *cells, size_t count,
                    const uint8_t *mask, size_t width);
uint8_t cruet_x86_invert(const cruet_gf *gf, uint8_t scalar);
void cruet_x86_add(uint8_t *out, const uint8_t *cell, size_t width);

#endif
