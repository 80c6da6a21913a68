/* The kernels that do not depend on the form of a multiplier. */
#include "cruet.h"
#include "vectors.h"
#include "words.h"

void cruet_x86_combine_narrow(const cruet_gf *gf, const cruet_sum *sum) {
    uint8_t cell[HALF] = {0}, out[2][HALF];
    cruet_weights weights = sum->weights;
    const size_t step = weights.paired ? 2 : 1;
    for (size_t c = 0; c < sum->weights.outputs; c += step) {
        weights.outputs = c + step > sum->weights.outputs ? 1 : step;
        memset(out, 0, sizeof out);
        for (size_t t = 0; t < sum->terms; t++) {
            memcpy(cell, sum->cells + t * sum->cell_stride, sum->width);
            cruet_combine(gf, (uint8_t *)out, HALF, cruet_skip_terms(weights, t), cell, 0, 1, HALF);
        }
        for (size_t i = 0; i < weights.outputs; i++)
            cruet_portable_add(sum->out + (c + i) * sum->out_stride, out[i], sum->width);
        weights.multipliers +=
            weights.paired ? gf->kernels->pair_bytes : gf->kernels->multiplier_bytes;
    }
    cruet_wipe(cell, sizeof cell);
    cruet_wipe(out, sizeof out);
}

/* Byte i of the result is what the mask leaves of cell i, for `count` cells up to 8. It leaves one
 * byte at most, so the sum of a word's bytes moves that byte to the bottom of its word. */
CRUET_INLINE uint64_t pick_bytes(const uint8_t *cells, unsigned count, const uint8_t *mask,
                                 size_t width) {
    vector picked = _mm256_setzero_si256();
    CRUET_UNROLL
    for (size_t i = 0; i < count; i++) {
        vector left = load(cells + i * width) & load(mask);
        for (size_t at = VECTOR; at < width; at += VECTOR)
            left |= load(cells + i * width + at) & load(mask + at);
        picked |= _mm256_slli_epi64(_mm256_sad_epu8(left, _mm256_setzero_si256()), 8 * (int)i);
    }
    const __m128i half = low_half(picked) | high_half(picked);
    return (uint64_t)_mm_cvtsi128_si64(half | _mm_srli_si128(half, 8));
}

CRUET_INLINE uint64_t elements_of(uint64_t bytes, bool nibbles) {
    return nibbles ? (bytes | bytes >> 4) & 0x0f0f0f0f0f0f0f0f : bytes;
}

CRUET_INLINE void pick(bool nibbles, uint8_t *restrict scalars, const uint8_t *cells, size_t count,
                       const uint8_t *mask, size_t width) {
    if (count < 8) {
        for (size_t c = 0; c < count; c++)
            scalars[c] =
                (uint8_t)elements_of(pick_bytes(cells + c * width, 1, mask, width), nibbles);
        return;
    }
    for (size_t next = 0; next < count; next += 8) {
        const size_t c = next + 8 > count ? count - 8 : next;
        cruet_store64(scalars + c,
                      elements_of(pick_bytes(cells + c * width, 8, mask, width), nibbles));
    }
}

void cruet_x86_pick(const cruet_gf *gf, uint8_t *scalars, const uint8_t *cells, size_t count,
                    const uint8_t *mask, size_t width) {
    const bool nibbles = gf->field->bits == 4;
    if (width == VECTOR)
        pick(nibbles, scalars, cells, count, mask, VECTOR);
    else if (width == 2 * VECTOR)
        pick(nibbles, scalars, cells, count, mask, 2 * VECTOR);
    else if (width == 3 * VECTOR)
        pick(nibbles, scalars, cells, count, mask, 3 * VECTOR);
    else
        pick(nibbles, scalars, cells, count, mask, width);
}

/* Reads the whole table, and narrows it down by the scalar's bits from the top. */
uint8_t cruet_x86_invert(const cruet_gf *gf, uint8_t scalar) {
    const uint8_t *table = gf->field->inverses;
    const vector index = _mm256_set1_epi8((char)scalar);
    __m128i row = load_half(table);
    if (gf->field->bits == 8) {
        vector rows[4];
        CRUET_UNROLL
        for (unsigned i = 0; i < 4; i++)
            rows[i] =
                _mm256_blendv_epi8(load(table + VECTOR * i), load(table + VECTOR * (i + 4)), index);
        rows[0] = _mm256_blendv_epi8(rows[0], rows[2], _mm256_slli_epi16(index, 1));
        rows[1] = _mm256_blendv_epi8(rows[1], rows[3], _mm256_slli_epi16(index, 1));
        rows[0] = _mm256_blendv_epi8(rows[0], rows[1], _mm256_slli_epi16(index, 2));
        row = _mm_blendv_epi8(low_half(rows[0]), high_half(rows[0]),
                              _mm_slli_epi16(low_half(index), 3));
    }
    return (uint8_t)_mm_cvtsi128_si32(_mm_shuffle_epi8(row, low_half(index) & _mm_set1_epi8(15)));
}

void cruet_x86_add(uint8_t *out, const uint8_t *cell, size_t width) {
    if (width < VECTOR) {
        cruet_portable_add(out, cell, width);
        return;
    }
    /* malloc aligns to half a vector, and every other access would then span two cache lines. */
    size_t at = (uintptr_t)out & HALF;
    if (at)
        add_to_half(out, load_half(cell));
    for (; at + 4 * VECTOR <= width; at += 4 * VECTOR) {
        vector sums[4];
        CRUET_UNROLL
        for (unsigned v = 0; v < 4; v++)
            sums[v] = load(out + at + v * VECTOR) ^ load(cell + at + v * VECTOR);
        CRUET_UNROLL
        for (unsigned v = 0; v < 4; v++)
            store(out + at + v * VECTOR, sums[v]);
    }
    for (; at + VECTOR <= width; at += VECTOR)
        add_to(out + at, load(cell + at));
    if (at + HALF == width) {
        add_to_half(out + at, load_half(cell + at));
    } else if (at < width) {
        const size_t last = width - VECTOR;
        add_to(out + last, load(cell + last) & without_first(at - last));
    }
}

/* A cell's last vector overlaps the one before, so it is read first and written last. */
CRUET_INLINE void move_cells(uint8_t *out, size_t out_stride, const uint8_t *cells, size_t stride,
                             size_t count, size_t width, bool add) {
    if (width < VECTOR) {
        for (size_t c = 0; c < count; c++)
            if (add)
                cruet_portable_add(out + c * out_stride, cells + c * stride, width);
            else
                memcpy(out + c * out_stride, cells + c * stride, width);
        return;
    }
    const size_t end = width - VECTOR;
    for (size_t c = 0; c < count; c++) {
        uint8_t *to = out + c * out_stride;
        const uint8_t *from = cells + c * stride;
        const vector last = load(from + end) ^ (add ? load(to + end) : repeated(0));
        for (size_t at = 0; at < end; at += VECTOR)
            store(to + at, held(load(from + at) ^ (add ? load(to + at) : repeated(0))));
        store(to + end, last);
    }
}

void cruet_x86_copy_cells(uint8_t *out, size_t out_stride, const uint8_t *cells, size_t stride,
                          size_t count, size_t width) {
    move_cells(out, out_stride, cells, stride, count, width, false);
}

void cruet_x86_add_cells(uint8_t *out, size_t out_stride, const uint8_t *cells, size_t stride,
                         size_t count, size_t width) {
    move_cells(out, out_stride, cells, stride, count, width, true);
}

CRUET_INLINE void gather_vectors(uint8_t *out, const uint8_t *const *cells, size_t count, size_t at,
                                 unsigned vectors) {
    vector sums[8] = {{0}};
    for (size_t c = 0; c < count; c++) {
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            sums[v] ^= load(cells[c] + at + v * VECTOR);
    }
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        store(out + at + v * VECTOR, sums[v]);
}

void cruet_x86_gather(uint8_t *out, const uint8_t *const *cells, size_t count, size_t width) {
    size_t at = 0;
    for (; at + 8 * VECTOR <= width; at += 8 * VECTOR)
        gather_vectors(out, cells, count, at, 8);
    for (; at < width; at += 2 * VECTOR)
        gather_vectors(out, cells, count, at + 2 * VECTOR > width ? width - 2 * VECTOR : at, 2);
}
