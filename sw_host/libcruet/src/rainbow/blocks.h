/* Reads the blocks of a quadratic map, whether a key stores them or a generator draws them. */
#ifndef CRUET_RAINBOW_BLOCKS_H
#define CRUET_RAINBOW_BLOCKS_H

#include "generator.h"
#include "shape.h"

typedef struct {
    const uint8_t *stored[RAINBOW_BLOCKS]; /* null where the block is drawn, or not known */
    rainbow_generator *generator;
    rainbow_position draws[RAINBOW_SECRET_BLOCKS];
    size_t current; /* the block at whose draw the generator stands */
    uint8_t *buffer;
} rainbow_reader;

/* A reader of the blocks from `first` up to `end`, which follow one another at `stored`. */
void cruet_rainbow_read_stored(rainbow_reader *reader, const rainbow_shape *shape, size_t first,
                               size_t end, const uint8_t *stored);

/* A reader of the seven blocks that `generator` draws next, and of the other five at `five` unless
 * that is null. `buffer` has shape->row_buffer bytes. Wipe the reader if the seed is secret. */
void cruet_rainbow_read_drawn(rainbow_reader *reader, const rainbow_shape *shape,
                              rainbow_generator *generator, const uint8_t *five, uint8_t *buffer);

/* The cells of a row, good until the next call. */
const uint8_t *cruet_rainbow_read(rainbow_reader *reader, const rainbow_row *row);

#endif
