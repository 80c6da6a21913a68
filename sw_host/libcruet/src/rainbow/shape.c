#include "shape.h"

#define V RAINBOW_VINEGAR
#define O1 RAINBOW_OIL1
#define O2 RAINBOW_OIL2

/* clang-format off */
const rainbow_block cruet_rainbow_blocks[RAINBOW_BLOCKS] = {
    {0, V, V}, {0, V, O1}, {1, V, V}, {1, V, O1}, {1, V, O2}, {1, O1, O1}, {1, O1, O2},
    {0, V, O2}, {0, O1, O1}, {0, O1, O2}, {0, O2, O2}, {1, O2, O2},
};
/* clang-format on */

rainbow_shape cruet_rainbow_shape(const cruet_alg *alg) {
    const size_t n = alg->n, o2 = alg->o, o1 = alg->m - o2, v1 = n - alg->m;
    const size_t width1 = cruet_bytes(alg, o1), width2 = cruet_bytes(alg, o2);
    return (rainbow_shape){
        .field = alg->field,
        .n = n,
        .cell = width1 + width2,
        .start = {0, v1, v1 + o1, n},
        .size = {v1, o1, o2},
        .bytes = {cruet_bytes(alg, v1), width1, width2},
        .lane = {0, width1},
        .width = {width1, width2},
        .row_buffer = v1 * width2, /* o1 <= o2 <= v1 at every level */
    };
}

size_t cruet_rainbow_block_bytes(const rainbow_shape *shape, size_t block) {
    const rainbow_block *b = &cruet_rainbow_blocks[block];
    const size_t rows = shape->size[b->rows];
    const size_t cells =
        b->rows == b->columns ? cruet_cells_above(rows, rows) : rows * shape->size[b->columns];
    return cells * shape->width[b->layer];
}

size_t cruet_rainbow_blocks_bytes(const rainbow_shape *shape, size_t first, size_t end) {
    size_t bytes = 0;
    for (size_t block = first; block < end; block++)
        bytes += cruet_rainbow_block_bytes(shape, block);
    return bytes;
}

rainbow_row cruet_rainbow_first_row(const rainbow_shape *shape, size_t block) {
    const rainbow_block *b = &cruet_rainbow_blocks[block];
    return (rainbow_row){
        .block = block,
        .index = shape->start[b->rows],
        .column = shape->start[b->columns],
        .count = shape->size[b->columns],
        .lane = shape->lane[b->layer],
        .width = shape->width[b->layer],
        .left = shape->size[b->rows],
        .triangular = b->rows == b->columns,
    };
}
