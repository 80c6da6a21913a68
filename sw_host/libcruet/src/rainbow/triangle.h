/* A quadratic map laid out as a full public key, and changes of variables made on it in place.
 *
 * T and its inverse are both products of two shears, in opposite orders. A shear adds O times one
 * group of oil variables to all those before it: O = T1 for the first group, and T4 above T3 for
 * the second. With M1 the triangle of the earlier variables and M2 the block beside it, it makes
 *
 *     1. M2 += M1 O        2. (the oil variables' rows) += O^T (the rows above)      3. M2 += M1^T
 * O
 *
 * which for one shear is UOV's key generation. */
#ifndef CRUET_RAINBOW_TRIANGLE_H
#define CRUET_RAINBOW_TRIANGLE_H

#include "blocks.h"
#include "linear.h"

typedef struct {
    const cruet_gf *gf;
    const rainbow_shape *shape;
    uint8_t *cells;
    uint8_t *buffer;      /* n cells of either layer */
    uint8_t *sums;        /* o2 of them */
    uint8_t *multipliers; /* for a whole O */
} rainbow_triangle;

/* Takes the three work areas. The caller sets `gf` and `cells`. */
rainbow_triangle cruet_rainbow_lay_out_triangle(cruet_arena *arena, const rainbow_shape *shape,
                                                const cruet_kernels *kernels);

/* Fills the map with the reader's first `count` blocks, and zero elsewhere. */
void cruet_rainbow_load(const rainbow_triangle *map, rainbow_reader *reader, size_t count);

/* The cells of a row, side by side in the map's buffer. */
const uint8_t *cruet_rainbow_gather(const rainbow_triangle *map, const rainbow_row *row);

/* Applies S to every cell in the place of a block of the first layer. */
void cruet_rainbow_mix_layers(const rainbow_triangle *map, const rainbow_linear *linear,
                              size_t block);

/* The steps of a shear, to be ORed. Step 2 stops at the end of the oil group unless told not to,
 * which saves work where the columns after it are zero. */
enum {
    RAINBOW_STEP1 = 1,
    RAINBOW_STEP2 = 2,
    RAINBOW_STEP3 = 4,
    RAINBOW_LATER_COLUMNS = 8,
    RAINBOW_SHEAR = RAINBOW_STEP1 | RAINBOW_STEP2 | RAINBOW_STEP3
};

void cruet_rainbow_shear(const rainbow_triangle *map, const rainbow_linear *linear, size_t layer,
                         rainbow_group oil, unsigned steps);

#endif
