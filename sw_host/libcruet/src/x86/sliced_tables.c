/* Makes the tables of sliced.h from a matrix of scalars, 32 terms of one group at a time. */
#include "context.h"
#include "sliced.h"
#include "words.h"

enum {
    VECTOR_QUADS = VECTOR / QUAD,
    LANE_QUADS = HALF / QUAD
};

size_t cruet_sliced_tables_bytes(unsigned bits, size_t terms, size_t outputs) {
    return parts_of(bits) * PLANES * count_of(terms, QUAD) * count_of(outputs, GROUP) * HALF;
}

/* load_scalars for any layout and number of terms, with zeros after the last. */
static vector gather_scalars(const cruet_field *field, cruet_scalars from, size_t terms) {
    uint64_t words[VECTOR / 8] = {0};
    for (size_t t = 0; t < terms; t += 8) {
        uint64_t word = 0;
        if (field->bits == 8 && from.term_step == 1 && t + 8 <= terms)
            word = cruet_load64(from.packed + from.first + t);
        else
            for (size_t i = cruet_min(t + 8, terms); i-- > t;)
                word =
                    word << 8 | cruet_element(field, from.packed, from.first + i * from.term_step);
        words[t / 8] = word;
    }
    return _mm256_setr_epi64x((long long)words[0], (long long)words[1], (long long)words[2],
                              (long long)words[3]);
}

/* Up to 32 terms of one output, a scalar to a byte. */
CRUET_INLINE vector load_scalars(const cruet_field *field, cruet_scalars from, size_t terms) {
    if (from.term_step != 1 || terms < VECTOR || (field->bits == 4 && from.first % 2))
        return gather_scalars(field, from, terms);
    if (field->bits == 8)
        return load(from.packed + from.first);
    /* Each packed byte gets a 16-bit word, and its high nibble moves up to the second byte. */
    const vector words = _mm256_cvtepu8_epi16(load_half(from.packed + from.first / 2));
    return low_nibbles(words | nibbles_up(words));
}

/* A Hankel matrix is given by its antidiagonals. Its quarters, of side `half`, are [A B; B C], and
 * begin at h, h + half and h + 2 half. Product 0 multiplies by A + B, product 1 by C + B, and the
 * shared one by B. */
CRUET_INLINE void halve(vector *out, const vector *h, unsigned half, size_t product) {
    CRUET_UNROLL
    for (unsigned i = 0; i < 2 * half - 1; i++)
        out[i] = h[half + i] ^ (product == SHARED ? repeated(0) : h[2 * half * product + i]);
}

/* Stores the tables of a plane's first `quads` quads. A quad's four bytes a, b, c and d are its
 * entries for the indices 1, 2, 4 and 8. For each quad, the steps have these bytes:
 *
 *     plane    a  b    c  d
 *     even     a  0    c  0
 *     odd      b  0    d  0
 *     front    0  a    0  c
 *     back     b  a+b  d  c+d
 *     spans    0  a  b  a+b  0  c  d  c+d
 *
 * So a lane of spans[i] has room for two quads: its quads 2 i and 2 i + 1. */
CRUET_INLINE void store_tables(uint8_t *table, size_t stride, vector plane, size_t quads) {
    const vector even = plane & repeated(0x00ff00ff00ff00ff), odd = _mm256_srli_epi16(plane, 8);
    const vector front = _mm256_slli_epi16(even, 8), back = odd | _mm256_slli_epi16(even ^ odd, 8);
    const vector spans[] = {_mm256_unpacklo_epi16(front, back), _mm256_unpackhi_epi16(front, back)};
    CRUET_UNROLL
    for (unsigned q = 0; q < LANE_QUADS; q++) {
        const unsigned low_at = q % 2 * 2 * SPAN, high_at = low_at + SPAN;
        const int high = (int)high_at * EVERY_BYTE;
        const vector low_indices = low_span_indices(low_at);
        const vector high_indices = in_every_lane(
            _mm_setr_epi32(high, high + EVERY_BYTE, high + 2 * EVERY_BYTE, high + 3 * EVERY_BYTE));
        const vector two = shuffle(spans[q / 2], low_indices) ^ shuffle(spans[q / 2], high_indices);
        if (q < quads)
            store_half(table + q * stride, low_half(two));
        if (q + LANE_QUADS < quads)
            store_half(table + (q + LANE_QUADS) * stride, high_half(two));
    }
}

/* For up to 32 terms of one group. Byte t of s[c] comes as the scalar of term t and output c. Once
 * they are transposed, s[j] holds bit j of every scalar: that of term t and output c in bit c of
 * byte t. The antidiagonals h_n and the planes have the same layout, which is that of an entry. */
CRUET_INLINE void make_tables(uint8_t *table, size_t quad_stride, size_t plane_stride, vector *s,
                              size_t quads, unsigned bits) {
    /* The antidiagonals of matrices of side 8, 4, 2 and 1. */
    vector h[2 * 8 - 1], part[2 * 4 - 1], row[2 * 2 - 1], plane;
    transpose(s, GROUP);
    CRUET_UNROLL
    for (unsigned n = 0; n < 2 * bits - 1; n++) {
        h[n] = n < bits ? s[bits - 1 - n] : repeated(0);
        CRUET_UNROLL
        for (unsigned drop = 1; drop <= bits; drop++)
            if (drop <= n && in_modulus(bits, drop))
                h[n] ^= h[n - drop];
    }
    CRUET_ROLLED
    for (size_t p = 0; p < parts_of(bits); p++) {
        if (bits == 8)
            halve(part, h, 4, p);
        CRUET_ROLLED
        for (size_t r = 0; r < PRODUCTS; r++) {
            halve(row, bits == 8 ? part : h, 2, r);
            CRUET_UNROLL
            for (size_t c = 0; c < PRODUCTS; c++, table += plane_stride) {
                halve(&plane, row, 1, c);
                /* With a constant count, the usual case has no test before each store. */
                if (quads == VECTOR_QUADS)
                    store_tables(table, quad_stride, plane, VECTOR_QUADS);
                else
                    store_tables(table, quad_stride, plane, quads);
            }
        }
    }
}

void cruet_sliced_weigh(const cruet_gf *gf, const cruet_matrix *matrix, cruet_scalars scalars) {
    const size_t quad_stride = count_of(matrix->outputs, GROUP) * HALF;
    const size_t plane_stride = count_of(matrix->terms, QUAD) * quad_stride;
    for (size_t t = 0; t < matrix->terms; t += VECTOR) {
        const size_t terms = cruet_min(VECTOR, matrix->terms - t), quads = count_of(terms, QUAD);
        for (size_t c = 0; c < matrix->outputs; c += GROUP) {
            vector s[GROUP];
            for (size_t i = 0; i < GROUP; i++) {
                cruet_scalars from = scalars;
                from.first += t * from.term_step + (c + i) * from.output_step;
                s[i] = c + i < matrix->outputs ? load_scalars(gf->field, from, terms) : repeated(0);
            }
            uint8_t *table = matrix->weights + t / QUAD * quad_stride + c / GROUP * HALF;
            if (gf->field->bits == 8)
                make_tables(table, quad_stride, plane_stride, s, quads, 8);
            else
                make_tables(table, quad_stride, plane_stride, s, quads, 4);
        }
    }
}
