#include "linear.h"

static size_t matrix_bytes(const rainbow_matrix *matrix) {
    return matrix->columns * matrix->column_bytes;
}

static rainbow_matrix take_matrix(const rainbow_shape *shape, const uint8_t **stored,
                                  rainbow_group rows, rainbow_group columns) {
    const rainbow_matrix matrix = {*stored, shape->size[rows], shape->size[columns],
                                   shape->bytes[rows]};
    *stored += matrix_bytes(&matrix);
    return matrix;
}

size_t cruet_rainbow_linear_bytes(const rainbow_shape *shape) {
    const size_t o1 = shape->size[RAINBOW_OIL1], o2 = shape->size[RAINBOW_OIL2];
    return shape->bytes[RAINBOW_VINEGAR] * (o1 + o2) + 2 * shape->bytes[RAINBOW_OIL1] * o2;
}

rainbow_linear cruet_rainbow_linear_at(const rainbow_shape *shape, const uint8_t *stored) {
    rainbow_linear linear;
    linear.s1 = take_matrix(shape, &stored, RAINBOW_OIL1, RAINBOW_OIL2);
    linear.t1 = take_matrix(shape, &stored, RAINBOW_VINEGAR, RAINBOW_OIL1);
    linear.t4 = take_matrix(shape, &stored, RAINBOW_VINEGAR, RAINBOW_OIL2);
    linear.t3 = take_matrix(shape, &stored, RAINBOW_OIL1, RAINBOW_OIL2);
    return linear;
}

rainbow_linear cruet_rainbow_draw_linear(const cruet_gf *gf, const rainbow_shape *shape,
                                         rainbow_generator *generator, uint8_t *stored,
                                         uint8_t *multipliers) {
    const rainbow_linear linear = cruet_rainbow_linear_at(shape, stored);
    const rainbow_matrix *draws[] = {&linear.s1, &linear.t1, &linear.t4, &linear.t3};
    for (size_t i = 0; i < sizeof draws / sizeof *draws; i++)
        rainbow_draw(generator, stored + (draws[i]->packed - stored), matrix_bytes(draws[i]));

    /* What was drawn in the place of T4 is T2, and T4 = T2 + T1 T3. */
    uint8_t *t4 = stored + (linear.t4.packed - stored);
    for (size_t c = 0; c < linear.t4.columns; c++)
        cruet_rainbow_apply(gf, t4 + c * linear.t4.column_bytes, &linear.t1,
                            linear.t3.packed + c * linear.t3.column_bytes, multipliers);
    return linear;
}

void cruet_rainbow_apply(const cruet_gf *gf, uint8_t *out, const rainbow_matrix *matrix,
                         const uint8_t *vector, uint8_t *multipliers) {
    cruet_combine(gf, out, 0, rainbow_weigh_vector(gf, multipliers, vector, matrix->columns),
                  matrix->packed, matrix->column_bytes, matrix->columns, matrix->column_bytes);
}
