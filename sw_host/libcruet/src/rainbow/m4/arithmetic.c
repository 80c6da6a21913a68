/* Level I multiplies in bitsliced.S. The rest, and all of GF(256), is left to the back end, whose
 * multipliers are plain scalars. */
#include "rainbow/arithmetic.h"

#include "m4/m4.h"

enum {
    STRIP = 16
};

typedef void strip_sum(uint8_t *out, const uint8_t *cells, const uint8_t *scalars,
                       const uint8_t *scalars_end, uint32_t strides);
strip_sum cruet_rainbow_sum_packed, cruet_rainbow_sum_bitsliced;
void cruet_rainbow_spread(uint8_t *out, const uint8_t *cell, const uint8_t *scalars,
                          const uint8_t *scalars_end, size_t out_stride);

/* Level I has no cell under a strip, no empty sum and no stride over 16 bits. */
static void combine_by(strip_sum *add_strip, const cruet_sum *sum) {
    const size_t row_bytes = sum->weights.row_bytes, tail = sum->width % STRIP;
    const uint32_t strides = sum->cell_stride << 16 | row_bytes;
    for (size_t c = 0; c < sum->weights.outputs; c++) {
        const uint8_t *scalars = sum->weights.multipliers + c;
        const uint8_t *end = scalars + sum->terms * row_bytes;
        uint8_t *out = sum->out + c * sum->out_stride;
        for (size_t at = 0; at + STRIP <= sum->width; at += STRIP)
            add_strip(out + at, sum->cells + at, scalars, end, strides);
        if (tail) {
            uint8_t overlap[STRIP] = {0};
            add_strip(overlap, sum->cells + sum->width - STRIP, scalars, end, strides);
            cruet_m4_kernels.add(out + sum->width - tail, overlap + STRIP - tail, tail);
            cruet_wipe(overlap, sizeof overlap);
        }
    }
}

static void combine(const cruet_gf *gf, const cruet_sum *sum) {
    (void)gf;
    combine_by(cruet_rainbow_sum_packed, sum);
}

static void combine_bitsliced(const cruet_gf *gf, const cruet_sum *sum) {
    (void)gf;
    combine_by(cruet_rainbow_sum_bitsliced, sum);
}

/* Only the solver calls this, with whole vectors. */
static void spread(const cruet_gf *gf, uint8_t *out, size_t out_stride, size_t outputs,
                   const uint8_t *scalars, const uint8_t *cell, size_t width) {
    (void)gf;
    for (size_t at = 0; outputs && at < width; at += STRIP)
        cruet_rainbow_spread(out + at, cell + at, scalars, scalars + outputs, out_stride);
}

static void prepare(const cruet_gf *gf, uint8_t *multipliers, const uint8_t *scalars,
                    size_t count) {
    cruet_m4_kernels.prepare(gf, multipliers, scalars, count);
}

static void pick(const cruet_gf *gf, uint8_t *scalars, const uint8_t *cells, size_t count,
                 const uint8_t *mask, size_t width) {
    cruet_m4_kernels.pick(gf, scalars, cells, count, mask, width);
}

static void add(uint8_t *out, const uint8_t *cell, size_t width) {
    cruet_m4_kernels.add(out, cell, width);
}

static const cruet_kernels packed_kernels = {
    .multiplier_bytes = 1,
    .vector_bytes = STRIP,
    .prepare = prepare,
    .combine = combine,
    .spread = spread,
    .pick = pick,
    .invert = cruet_portable_invert,
    .add = add,
};

static const cruet_kernels bitsliced_kernels = {.combine = combine_bitsliced};

const cruet_gf *cruet_rainbow_gf(const cruet_ctx *ctx) {
    static const cruet_gf packed = {.field = &cruet_tower16, .kernels = &packed_kernels};
    return ctx->gf.field == &cruet_tower16 ? &packed : &ctx->gf;
}

const cruet_gf *cruet_rainbow_prepared_gf(const cruet_ctx *ctx) {
    static const cruet_gf bitsliced = {.field = &cruet_tower16, .kernels = &bitsliced_kernels};
    return ctx->gf.field == &cruet_tower16 ? &bitsliced : NULL;
}
