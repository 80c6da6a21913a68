/* The secret linear maps. The public map is P(x) = S F(T x), where
 *
 *     S = S^-1 = | I S1 |      T^-1 = | I T1 T4 |
 *                | 0 I  |             | 0 I  T3 |
 *                                     | 0 0  I  | */
#ifndef CRUET_RAINBOW_LINEAR_H
#define CRUET_RAINBOW_LINEAR_H

#include "arithmetic.h"
#include "generator.h"
#include "shape.h"

/* Packed elements, column by column. */
typedef struct {
    const uint8_t *packed;
    size_t rows, columns, column_bytes;
} rainbow_matrix;

typedef struct {
    rainbow_matrix s1, t1, t4, t3;
} rainbow_linear;

/* The four matrices follow one another, as in a secret key. */
size_t cruet_rainbow_linear_bytes(const rainbow_shape *shape);
rainbow_linear cruet_rainbow_linear_at(const rainbow_shape *shape, const uint8_t *stored);

/* Draws them into `stored`. Here and below, `multipliers` is scratch for n of them. */
rainbow_linear cruet_rainbow_draw_linear(const cruet_gf *gf, const rainbow_shape *shape,
                                         rainbow_generator *generator, uint8_t *stored,
                                         uint8_t *multipliers);

/* out += matrix times the packed vector. */
void cruet_rainbow_apply(const cruet_gf *gf, uint8_t *out, const rainbow_matrix *matrix,
                         const uint8_t *vector, uint8_t *multipliers);

#endif
