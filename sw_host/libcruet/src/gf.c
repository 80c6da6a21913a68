#include "gf.h"

#include "compiler.h"
#include "cruet.h"
#include "secret.h"

enum {
    BATCH = 128
};

void cruet_gf_init(cruet_gf *gf, const cruet_field *field, const cruet_kernels *kernels) {
    gf->field = field;
    gf->kernels = kernels;
    if (kernels->setup)
        kernels->setup(gf);
}

uint64_t cruet_field_matrix(const cruet_field *field, uint8_t scalar) {
    uint64_t matrix = 0;
    for (unsigned a = 0; a < field->bits; a++)
        matrix ^= field->matrices[a] & cruet_mask(scalar >> a & 1);
    return matrix;
}

/* Copies elements `step` apart to bytes `spacing` apart, or with `high` to their high nibbles. */
CRUET_INLINE void gather(const cruet_field *field, uint8_t *restrict out, size_t spacing,
                         const uint8_t *packed, size_t index, size_t step, size_t count,
                         bool high) {
    if (field->bits == 8) {
        for (; count--; out += spacing, index += step)
            *out = packed[index];
        return;
    }
    for (; count--; out += spacing, index += step) {
        const unsigned element = packed[index / 2] >> (index % 2 * 4) & 15;
        *out = (uint8_t)(high ? *out | element << 4 : element);
    }
}

cruet_weights cruet_weigh(const cruet_gf *gf, uint8_t *multipliers, cruet_scalars scalars,
                          size_t terms, size_t outputs) {
    const cruet_kernels *kernels = gf->kernels;
    const bool paired = outputs > 1 && gf->field->bits == 4 && kernels->prepare_pairs;
    const size_t columns = paired ? (outputs + 1) / 2 : outputs;
    const size_t row_bytes = columns * kernels->multiplier_bytes;
    uint8_t batch[BATCH];

    for (size_t t = 0, rows; t < terms; t += rows) {
        rows = terms - t < BATCH / columns ? terms - t : BATCH / columns;
        for (size_t c = 0; c < outputs; c++) {
            const size_t first = scalars.first + t * scalars.term_step + c * scalars.output_step;
            uint8_t *column = batch + (paired ? c / 2 : c);
            if (paired && c % 2)
                gather(gf->field, column, columns, scalars.packed, first, scalars.term_step, rows,
                       true);
            else
                gather(gf->field, column, columns, scalars.packed, first, scalars.term_step, rows,
                       false);
        }
        (paired ? kernels->prepare_pairs : kernels->prepare)(gf, multipliers + t * row_bytes, batch,
                                                             rows * columns);
    }
    cruet_wipe(batch, sizeof batch);
    return (cruet_weights){multipliers, row_bytes, outputs, paired};
}
