/* Round-1 MAYO's bitsliced cells. Byte g of each of the four planes holds elements 8g to 8g + 7. */
#include "map.h"
#include "words.h"

enum {
    PLANES = 4,
    MAX_CELL_BYTES = 64
};

/* Moves bit i of a byte to bit 4i. */
static uint32_t space_out(uint32_t bits) {
    bits = (bits | bits << 12) & 0x000f000f;
    bits = (bits | bits << 6) & 0x03030303;
    return (bits | bits << 3) & 0x11111111;
}

static uint8_t close_up(uint32_t bits) {
    bits &= 0x11111111;
    bits = (bits | bits >> 3) & 0x03030303;
    bits = (bits | bits >> 6) & 0x000f000f;
    return (uint8_t)(bits | bits >> 12);
}

void cruet_cells_from_planes(uint8_t *cells, size_t count, size_t cell_bytes) {
    const size_t groups = cell_bytes / PLANES;
    uint8_t planes[MAX_CELL_BYTES];
    for (; count--; cells += cell_bytes) {
        memcpy(planes, cells, cell_bytes);
        for (size_t g = 0; g < groups; g++) {
            uint32_t elements = 0;
            for (unsigned b = 0; b < PLANES; b++)
                elements |= space_out(planes[b * groups + g]) << b;
            cruet_store_part(cells + PLANES * g, elements, PLANES);
        }
    }
}

void cruet_cells_to_planes(uint8_t *cells, size_t count, size_t cell_bytes) {
    const size_t groups = cell_bytes / PLANES;
    uint8_t planes[MAX_CELL_BYTES];
    for (; count--; cells += cell_bytes) {
        for (size_t g = 0; g < groups; g++) {
            const uint32_t elements = (uint32_t)cruet_load_part(cells + PLANES * g, PLANES);
            for (unsigned b = 0; b < PLANES; b++)
                planes[b * groups + g] = close_up(elements >> b);
        }
        memcpy(cells, planes, cell_bytes);
    }
}
