/* How Rainbow cuts its variables into three groups, its equations into two layers, and a quadratic
 * map into blocks. Groups and layers count from 0. */
#ifndef CRUET_RAINBOW_SHAPE_H
#define CRUET_RAINBOW_SHAPE_H

#include "context.h"

enum {
    RAINBOW_SEED_BYTES = 32,
    RAINBOW_SALT_BYTES = 16,
    RAINBOW_MAX_DIGEST_BYTES = 64
};

typedef enum {
    RAINBOW_VINEGAR,
    RAINBOW_OIL1,
    RAINBOW_OIL2
} rainbow_group;

typedef struct {
    size_t field;
    size_t n, cell;    /* a whole cell holds both layers */
    size_t start[4];   /* of each group, then n */
    size_t size[3];    /* v1, o1, o2 */
    size_t bytes[3];   /* the same, packed */
    size_t lane[2];    /* where a layer lies in a whole cell, */
    size_t width[2];   /* and its length */
    size_t row_buffer; /* room for a row of any block */
} rainbow_shape;

rainbow_shape cruet_rainbow_shape(const cruet_alg *alg);

/* A block is the coefficients that one layer has between two groups. */
typedef struct {
    uint8_t layer, rows, columns;
} rainbow_block;

/* In the order of the keys: the seven blocks that a secret map may fill, then the other five. */
enum {
    RAINBOW_F_LAYER2 = 2, /* the first of the seven that is in the second layer */
    RAINBOW_SECRET_BLOCKS = 7,
    RAINBOW_LAST_BLOCK = 11, /* the only one of the five that is */
    RAINBOW_BLOCKS = 12
};
extern const rainbow_block cruet_rainbow_blocks[RAINBOW_BLOCKS];

size_t cruet_rainbow_block_bytes(const rainbow_shape *shape, size_t block);

/* The length of the blocks from `first` up to `end`. */
size_t cruet_rainbow_blocks_bytes(const rainbow_shape *shape, size_t first, size_t end);

/* A row of a block: `count` cells of `width` bytes, from entry (index, column) of the whole map. */
typedef struct {
    size_t block, index, column, count;
    size_t lane, width;
    size_t offset; /* in the stored block */
    size_t left;   /* rows, this one included */
    bool triangular;
} rainbow_row;

rainbow_row cruet_rainbow_first_row(const rainbow_shape *shape, size_t block);

static inline size_t rainbow_row_bytes(const rainbow_row *row) {
    return row->count * row->width;
}

static inline void rainbow_next_row(rainbow_row *row) {
    row->offset += rainbow_row_bytes(row);
    row->index++;
    row->column += row->triangular;
    row->count -= row->triangular;
    row->left--;
}

#endif
