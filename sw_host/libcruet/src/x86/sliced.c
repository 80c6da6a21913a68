/* Multiplies cells by the tables of sliced.h, a panel at a time.
 *
 * A panel is 64 elements of each term of some quads, in two sides of 32. In GF(16) the sides are
 * the low and the high nibbles of one strip, and in GF(256) they are two strips. Byte i of every
 * vector here belongs to element i of a side. The steps are:
 *
 *     slice, expand    from a quad's cells to an index for each plane
 *     tile             a plane's sum over the quads, with a bit for each output of a group
 *     collapse         from a part's nine planes to its four coordinates
 *     add_group        from the coordinates to each output's bytes */
#include "sliced.h"
#include "context.h"

enum {
    SIDES = 2,
    TILE_GROUPS = 6, /* 12 sums, two indices, a table and a product fill the 16 registers */
    PANEL_QUADS = 24,
    PLANE_VECTORS = PLANES * SIDES,   /* [plane][side] */
    ROW_VECTORS = PRODUCTS * SIDES,   /* from plane 3 r + c to plane 3 (r + 1) + c */
    PART_VECTORS = PART_BITS * SIDES, /* [coordinate][side] */
    PACKED_VECTORS = (PRODUCTS - 1) * PART_BITS
};

typedef struct {
    vector *packed;  /* [quad][part - 1][bit]: GF(256)'s later parts, with a side in each nibble */
    vector *indices; /* [quad][plane][side], for the part in hand */
    vector *parts;   /* [group][part][coordinate][side] */
} panel;

static panel lay_out(cruet_arena *arena, unsigned bits, size_t terms, size_t outputs) {
    const size_t quads = cruet_min(count_of(terms, QUAD), PANEL_QUADS);
    const size_t groups = count_of(outputs, GROUP);
    panel p;
    p.packed = (void *)cruet_take(arena, bits == 8 ? PACKED_VECTORS * quads * VECTOR : 0);
    p.indices = (void *)cruet_take(arena, quads * PLANE_VECTORS * VECTOR);
    p.parts = (void *)cruet_take(arena, groups * parts_of(bits) * PART_VECTORS * VECTOR);
    return p;
}

static size_t scratch_bytes(unsigned bits, size_t terms, size_t outputs) {
    cruet_arena arena = {0};
    lay_out(&arena, bits, terms, outputs);
    return arena.used;
}

/* Makes a quad's indices for every plane of a part. A nibble of bits[a] holds bit a of each of the
 * four terms, for side 0 in the low nibble. d[r][c] is bit 2 r + c, and each halving adds a sum. */
CRUET_INLINE void expand(vector *indices, const vector bits[PART_BITS]) {
    CRUET_UNROLL
    for (unsigned s = 0; s < SIDES; s++) {
        vector d[PRODUCTS][2];
        CRUET_UNROLL
        for (unsigned a = 0; a < PART_BITS; a++)
            d[a / 2][a % 2] = low_nibbles(s ? nibbles_down(bits[a]) : bits[a]);
        d[SHARED][0] = d[0][0] ^ d[1][0];
        d[SHARED][1] = d[0][1] ^ d[1][1];
        CRUET_UNROLL
        for (unsigned r = 0; r < PRODUCTS; r++) {
            indices[ROW_VECTORS * r + s] = d[r][0];
            indices[ROW_VECTORS * r + SIDES + s] = d[r][1];
            indices[ROW_VECTORS * r + SIDES * SHARED + s] = d[r][0] ^ d[r][1];
        }
    }
}

/* Slices a quad into bits, and makes the indices of the first part. low[t] is four bits of each
 * element of term t, with a side in each nibble: in GF(256) the low four, and high[t] the others.
 * Transposing each nibble across the terms gives what expand takes. The parts of GF(256) are low,
 * high and their sum. */
CRUET_INLINE void slice(const panel *p, size_t quad, const uint8_t *cell, size_t stride,
                        size_t terms, size_t second_strip, unsigned bits) {
    vector low[QUAD], high[QUAD];
    CRUET_UNROLL
    for (unsigned t = 0; t < QUAD; t++) {
        low[t] = t < terms ? load(cell + t * stride) : repeated(0);
        if (bits == 8) {
            high[t] = t < terms ? load(cell + t * stride + second_strip) : repeated(0);
            trade_nibbles(&low[t], &high[t]);
        }
    }
    transpose(low, QUAD);
    if (bits == 8) {
        transpose(high, QUAD);
        CRUET_UNROLL
        for (unsigned a = 0; a < PART_BITS; a++) {
            p->packed[PACKED_VECTORS * quad + a] = high[a];
            p->packed[PACKED_VECTORS * quad + PART_BITS + a] = high[a] ^ low[a];
        }
    }
    expand(p->indices + quad * PLANE_VECTORS, low);
}

/* Undoes two halvings: nine planes become four coordinates. With S for SHARED, coordinate 2 r + c
 * is the sum of the planes (r, c), (r, S), (S, c) and (S, S). The last two are common to both r. */
CRUET_INLINE void collapse(vector *coordinates, const vector *planes) {
    CRUET_UNROLL
    for (unsigned i = 0; i < 2 * SIDES; i++) {
        const unsigned s = i % SIDES, c = i / SIDES;
        const vector *own = planes + SIDES * c + s, *shared = planes + SIDES * SHARED + s;
        const vector common = own[ROW_VECTORS * SHARED] ^ shared[ROW_VECTORS * SHARED];
        coordinates[SIDES * c + s] = common ^ own[0] ^ shared[0];
        coordinates[SIDES * (2 + c) + s] = common ^ own[ROW_VECTORS] ^ shared[ROW_VECTORS];
    }
}

/* Sums each plane over the quads, for a few groups, into planes[group][plane][side]. A table is
 * loaded once for both sides, and an index once for all the groups. */
CRUET_INLINE void tile(vector *planes, const vector *indices, const uint8_t *tables,
                       size_t quad_stride, size_t plane_stride, size_t quads, unsigned groups) {
    CRUET_ROLLED
    for (size_t r = 0; r < PLANES; r++, tables += plane_stride) {
        vector sums[TILE_GROUPS][SIDES];
        const vector *x = indices + SIDES * r;
        const uint8_t *table = tables;
        CRUET_UNROLL
        for (unsigned g = 0; g < groups; g++)
            sums[g][0] = sums[g][1] = repeated(0);
        CRUET_ROLLED
        for (size_t q = quads; q; q--, table += quad_stride, x += PLANE_VECTORS) {
            const vector first = held(x[0]), second = held(x[1]);
            CRUET_UNROLL
            for (unsigned g = 0; g < groups; g++) {
                const vector entries = held(load_lanes(table + g * HALF));
                sums[g][0] = accumulate(sums[g][0], shuffle(entries, first));
                sums[g][1] = accumulate(sums[g][1], shuffle(entries, second));
            }
        }
        CRUET_UNROLL
        for (unsigned g = 0; g < groups; g++) {
            planes[SIDES * (g * PLANES + r)] = sums[g][0];
            planes[SIDES * (g * PLANES + r) + 1] = sums[g][1];
        }
    }
}

/* Multiplies the indices by one part's tables, for every group. */
CRUET_OUTLINE void multiply_part(panel p, const cruet_matrix *matrix, size_t first_quad,
                                 size_t quads, size_t part, size_t parts) {
    vector planes[TILE_GROUPS * PLANE_VECTORS];
    const size_t all = count_of(matrix->outputs, GROUP), quad_stride = all * HALF;
    const size_t plane_stride = count_of(matrix->terms, QUAD) * quad_stride;
    const uint8_t *tables =
        matrix->weights + part * PLANES * plane_stride + first_quad * quad_stride;
    for (size_t g = 0, groups; g < all; g += groups, tables += groups * HALF) {
        /* As few tiles as can be, of nearly one size. Each size has code of its own. */
        const size_t tiles_left = count_of(all - g, TILE_GROUPS);
        groups = count_of(all - g, tiles_left);
        if (groups == 1)
            tile(planes, p.indices, tables, quad_stride, plane_stride, quads, 1);
        else if (groups == 2)
            tile(planes, p.indices, tables, quad_stride, plane_stride, quads, 2);
        else if (groups == 3)
            tile(planes, p.indices, tables, quad_stride, plane_stride, quads, 3);
        else if (groups == 4)
            tile(planes, p.indices, tables, quad_stride, plane_stride, quads, 4);
        else if (groups == 5)
            tile(planes, p.indices, tables, quad_stride, plane_stride, quads, 5);
        else
            tile(planes, p.indices, tables, quad_stride, plane_stride, quads, TILE_GROUPS);
        for (size_t i = 0; i < groups; i++)
            collapse(p.parts + ((g + i) * parts + part) * PART_VECTORS, planes + i * PLANE_VECTORS);
    }
}

/* Takes one strip of a group back to the field's own basis and to bytes, and adds it.
 *
 * z[i] is coordinate i of an element of GF(256): that of part i / 4, plus the shared part's. In
 * GF(16) it is coordinate i % 4 of side i / 4, which is that nibble of the byte. The rule above
 * in_modulus turns the coordinates into y[k], which is bit k of the byte, with output c in its bit
 * c. Transposed, y[c] is output c's bytes. */
CRUET_INLINE void add_group(uint8_t *out, size_t stride, size_t outputs, const vector *parts,
                            vector fresh, unsigned bits) {
    vector z[8], y[8];
    CRUET_UNROLL
    for (unsigned i = 0; i < 8; i++) {
        const unsigned n = i % bits, side = i / bits;
        z[i] = parts[SIDES * n + side];
        if (bits == 8)
            z[i] ^= parts[PART_VECTORS * SHARED + SIDES * (i % PART_BITS)];
        vector bit = z[i];
        CRUET_UNROLL
        for (unsigned drop = 1; drop < bits; drop++)
            if (drop <= n && in_modulus(bits, drop))
                bit ^= z[i - drop];
        const unsigned lowest_bit = i - n; /* of this element */
        y[lowest_bit + bits - 1 - n] = bit;
    }
    transpose(y, GROUP);
    CRUET_UNROLL
    for (unsigned c = 0; c < GROUP; c++)
        if (c < outputs)
            add_to(out + c * stride, y[c] & fresh);
}

/* In a panel. */
CRUET_INLINE unsigned strips_of(unsigned bits) {
    return bits / PART_BITS;
}

/* A strip past the end of the cell is all overlap. */
CRUET_INLINE strip whole_strip(size_t at, size_t width) {
    const size_t start = cruet_min(at, width - VECTOR);
    return (strip){start, cruet_min(at - start, VECTOR), false};
}

CRUET_INLINE void multiply_panel(const panel *p, const cruet_matrix *matrix, size_t first_quad,
                                 const cruet_sum *sum, size_t at, unsigned bits) {
    const strip strips[] = {whole_strip(at, sum->width), whole_strip(at + VECTOR, sum->width)};
    const size_t quads = count_of(sum->terms, QUAD), stride = sum->cell_stride;
    const size_t second = strips[1].at - strips[0].at;
    const uint8_t *cell = sum->cells + strips[0].at;
    for (size_t q = 0; q < sum->terms / QUAD; q++, cell += QUAD * stride)
        slice(p, q, cell, stride, QUAD, second, bits);
    if (sum->terms % QUAD)
        slice(p, quads - 1, cell, stride, sum->terms % QUAD, second, bits);

    for (size_t part = 0; part < parts_of(bits); part++) {
        for (size_t q = 0; part && q < quads; q++) {
            const vector *from = p->packed + PACKED_VECTORS * q + PART_BITS * (part - 1);
            expand(p->indices + q * PLANE_VECTORS, (vector[]){from[0], from[1], from[2], from[3]});
        }
        multiply_part(*p, matrix, first_quad, quads, part, parts_of(bits));
    }
    _Static_assert((int)PART_VECTORS == GROUP, "a group's parts begin at c * parts_of(bits)");
    for (size_t c = 0; c < matrix->outputs; c += GROUP)
        for (size_t s = 0; s < strips_of(bits); s++)
            add_group(sum->out + c * sum->out_stride + strips[s].at, sum->out_stride,
                      matrix->outputs - c, p->parts + c * parts_of(bits) + s,
                      without_first(strips[s].overlap), bits);
}

static void multiply(const cruet_gf *gf, const cruet_matrix *matrix, size_t first,
                     const cruet_sum *whole) {
    const unsigned bits = gf->field->bits;
    cruet_arena arena = {matrix->scratch, 0};
    const panel p = lay_out(&arena, bits, matrix->terms, matrix->outputs);
    const size_t quads = count_of(whole->terms, QUAD);
    const size_t panels = count_of(quads, PANEL_QUADS), step = QUAD * count_of(quads, panels);
    for (size_t t = 0; t < whole->terms; t += step) {
        cruet_sum sum = *whole;
        sum.cells += t * sum.cell_stride;
        sum.terms = cruet_min(step, sum.terms - t);
        for (size_t at = 0; at < sum.width; at += strips_of(bits) * VECTOR) {
            if (bits == 8)
                multiply_panel(&p, matrix, (first + t) / QUAD, &sum, at, 8);
            else
                multiply_panel(&p, matrix, (first + t) / QUAD, &sum, at, 4);
        }
    }
}

const cruet_bulk cruet_avx2_sliced = {cruet_sliced_tables_bytes, scratch_bytes, cruet_sliced_weigh,
                                      multiply};
