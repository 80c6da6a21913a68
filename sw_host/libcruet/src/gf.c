#include "gf.h"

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

/* Copies `rows` rows of a matrix, a scalar to a byte. */
static void gather_singly(const cruet_field *field, uint8_t *restrict out, cruet_scalars from,
                          size_t rows, size_t columns) {
    for (size_t c = 0; c < columns; c++) {
        size_t index = from.first + c * from.output_step;
        for (size_t at = c; at < rows * columns; at += columns, index += from.term_step)
            out[at] = cruet_element(field, from.packed, index);
    }
}

/* The same with two scalars to a byte. */
static void gather_pairs(uint8_t *restrict out, cruet_scalars from, size_t rows, size_t outputs) {
    const cruet_field nibbles = {.bits = 4};
    const size_t columns = (outputs + 1) / 2;
    for (size_t c = 0; c < outputs; c += 2) {
        /* An odd output out is paired with itself. */
        const size_t partner = c + 1 < outputs ? from.output_step : 0;
        size_t index = from.first + c * from.output_step;
        for (size_t at = c / 2; at < rows * columns; at += columns, index += from.term_step)
            out[at] = (uint8_t)(cruet_element(&nibbles, from.packed, index) |
                                cruet_element(&nibbles, from.packed, index + partner) << 4);
    }
}

/* The same where a row's scalars are neighbours, and so are already in pairs. */
static void gather_neighbours(uint8_t *restrict out, cruet_scalars from, size_t rows,
                              size_t outputs) {
    for (size_t index = from.first; rows--; index += from.term_step) {
        const uint8_t *row = from.packed + index / 2;
        if (index % 2) {
            for (size_t pair = 0; pair < outputs / 2; pair++, row++)
                *out++ = (uint8_t)(row[0] >> 4 | row[1] << 4);
        } else {
            for (size_t pair = 0; pair < outputs / 2; pair++)
                *out++ = *row++;
        }
        if (outputs % 2)
            *out++ = *row >> index % 2 * 4;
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
        if (!paired)
            gather_singly(gf->field, batch, scalars, rows, outputs);
        else if (scalars.output_step == 1)
            gather_neighbours(batch, scalars, rows, outputs);
        else
            gather_pairs(batch, scalars, rows, outputs);
        scalars.first += rows * scalars.term_step;
        (paired ? kernels->prepare_pairs : kernels->prepare)(gf, multipliers + t * row_bytes, batch,
                                                             rows * columns);
    }
    cruet_wipe(batch, sizeof batch);
    return (cruet_weights){multipliers, row_bytes, outputs, paired};
}
