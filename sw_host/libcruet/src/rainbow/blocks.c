#include "blocks.h"

void cruet_rainbow_read_stored(rainbow_reader *reader, const rainbow_shape *shape, size_t first,
                               size_t end, const uint8_t *stored) {
    *reader = (rainbow_reader){0};
    for (size_t block = first; stored && block < end; block++) {
        reader->stored[block] = stored;
        stored += cruet_rainbow_block_bytes(shape, block);
    }
}

void cruet_rainbow_read_drawn(rainbow_reader *reader, const rainbow_shape *shape,
                              rainbow_generator *generator, const uint8_t *five, uint8_t *buffer) {
    cruet_rainbow_read_stored(reader, shape, RAINBOW_SECRET_BLOCKS, RAINBOW_BLOCKS, five);
    reader->generator = generator;
    reader->buffer = buffer;
    reader->draws[0] = generator->position;
    while (reader->current + 1 < RAINBOW_SECRET_BLOCKS) {
        cruet_rainbow_end_draw(generator, cruet_rainbow_block_bytes(shape, reader->current));
        reader->draws[++reader->current] = generator->position;
    }
}

const uint8_t *cruet_rainbow_read(rainbow_reader *reader, const rainbow_row *row) {
    if (reader->stored[row->block])
        return reader->stored[row->block] + row->offset;
    if (reader->current != row->block)
        cruet_rainbow_resume(reader->generator, &reader->draws[row->block]);
    reader->current = row->block;
    cruet_rainbow_peek(reader->generator, reader->buffer, row->offset, rainbow_row_bytes(row));
    return reader->buffer;
}
