/* The elimination of ../solve.c over cruet_gf16, with no scalar ever leaving the vector registers.
 *
 * The system is packed as vectors [group][chunk]. Group g is four columns, and a chunk is 16 rows
 * of them, from 8 bytes of each cell. The right side is the column after the last, and fills out
 * its group. Byte j of a lane is row 16 chunk + j:
 *
 *                    low nibble        high nibble
 *     first lane     column 4 g        column 4 g + 1
 *     second lane    column 4 g + 2    column 4 g + 3
 *
 * Rows 0 to 7 of a chunk are the low nibbles of its bytes, and 8 to 15 the high ones. The order of
 * the equations does not affect the solution.
 *
 * The pivot's row is found by comparisons and spread by a shuffle. A lane's two scalars in that row
 * become one table, and one more shuffle updates a chunk. */
#include "nibbles.h"
#include "words.h"

enum {
    GROUP = 4,
    MAX_CHUNKS = CRUET_NIBBLE_SOLVER_MAX_CELL / QUARTER,
    NO_ROW = 255, /* above every row's number, and all ones, as a comparison gives */
    ORDER = 15,   /* of x */
    LOG_OF_0 = 240
};

/* GF(16) to the base x. The logarithm of 0 has its top bit set, which a shuffle turns into 0. */
static const uint8_t powers[HALF] = {1, 2, 4, 8, 3, 6, 12, 11, 5, 10, 7, 14, 15, 13, 9};
static const uint8_t logs[HALF] = {LOG_OF_0, 0, 1, 4, 2, 8, 5, 10, 3, 14, 9, 7, 6, 13, 11, 12};

/* The logarithm of every element times the one that fills a lane: their sum, modulo ORDER.
 *
 *     sum                 sum - ORDER, in a byte    the lesser
 *     0 to 14             241 to 255                sum
 *     15 to 28            0 to 13                   sum - ORDER
 *     240 to 255, for 0   225 to 240                still has its top bit
 *
 * The addition saturates, so that two logarithms of 0 do not wrap. */
CRUET_INLINE vector logs_of_multiples(vector element) {
    const vector sum = _mm256_adds_epu8(shuffle(load_lanes(logs), element), load_lanes(logs));
    return _mm256_min_epu8(sum, _mm256_sub_epi8(sum, _mm256_set1_epi8(ORDER)));
}

/* Each lane is full of one byte, a pair of scalars. Entry e of its table is e times each. */
CRUET_INLINE vector multiples_of_pair(vector pair) {
    const nibbles elements = split(pair);
    return shuffle(load_lanes(powers), logs_of_multiples(elements.low)) |
           shuffle(nibbles_up(load_lanes(powers)), logs_of_multiples(elements.high));
}

/* Byte j of each lane is 16 chunk + j. */
CRUET_INLINE vector row_numbers(unsigned chunk) {
    const uint64_t counting = 0x0706050403020100, every_byte = 0x0101010101010101;
    const uint64_t low = counting + every_byte * HALF * chunk;
    const long long words[] = {(long long)low, (long long)(low + every_byte * QUARTER)};
    return _mm256_setr_epi64x(words[0], words[1], words[0], words[1]);
}

/* Eight bytes of one column in the first lane, and of another in the second, a nibble to a byte. */
CRUET_INLINE vector unpack(const uint8_t *first, const uint8_t *second) {
    return split_words(_mm256_blend_epi32(repeated(cruet_load64(first)),
                                          repeated(cruet_load64(second)), HIGH_LANE));
}

/* No chunk goes past the end of the cell. An equation that is thus repeated changes no solution. */
static void pack(uint8_t *groups, const cruet_system *system, size_t cell, size_t chunks) {
    for (size_t c = 0; c <= system->unknowns; c += GROUP) {
        const uint8_t *columns[GROUP];
        for (size_t i = 0; i < GROUP; i++)
            columns[i] = c + i < system->unknowns ? system->columns + (c + i) * system->stride
                                                  : system->right_side;
        for (size_t next = 0; next < chunks * QUARTER; next += QUARTER, groups += VECTOR) {
            const size_t at = next + QUARTER > cell ? cell - QUARTER : next;
            store(groups, unpack(columns[0] + at, columns[2] + at) |
                              nibbles_up(unpack(columns[1] + at, columns[3] + at)));
        }
    }
}

/* A chunk of one column, a nibble to a byte, in both lanes. */
CRUET_INLINE vector column_chunk(const uint8_t *group, size_t column, unsigned chunk) {
    const size_t lane = column % GROUP / 2, nibble = column % 2;
    const vector pair = load_lanes(group + chunk * VECTOR + lane * HALF);
    return low_nibbles(_mm256_srlv_epi64(pair, repeated(nibble * 4)));
}

/* The least byte of each lane, in all of its bytes. alignr of a vector with itself rotates it. */
CRUET_INLINE vector least_in_lane(vector v) {
    v = _mm256_min_epu8(v, _mm256_alignr_epi8(v, v, 8));
    v = _mm256_min_epu8(v, _mm256_alignr_epi8(v, v, 4));
    v = _mm256_min_epu8(v, _mm256_alignr_epi8(v, v, 2));
    return _mm256_min_epu8(v, _mm256_alignr_epi8(v, v, 1));
}

/* Eliminates a column of `group` from the groups up to `end`. Returns its row, or NO_ROW. A row
 * that is taken has NO_ROW in place of its number in `rows`.
 *
 * With the pivot p in row r, eta = (column + 1 at r) / p, and every column c gains c[r] eta. Groups
 * before this one are never read again. With no pivot, every mask is 0, and so are p, its inverse
 * and eta: the same steps change nothing. */
CRUET_INLINE uint8_t eliminate(uint8_t *group, const uint8_t *end, size_t column, vector *rows,
                               unsigned chunks) {
    vector eta[MAX_CHUNKS], masks[MAX_CHUNKS], row = repeated(UINT64_MAX), pivot = repeated(0);
    /* A zero entry turns its row's number into NO_ROW too, so r is the least that is left. */
    CRUET_UNROLL
    for (unsigned i = 0; i < chunks; i++) {
        eta[i] = column_chunk(group, column, i);
        row = _mm256_min_epu8(row, rows[i] | _mm256_cmpeq_epi8(eta[i], repeated(0)));
    }
    row = least_in_lane(row);
    /* masks[i] is all ones in row r, and `pivot` is p in that byte of each lane. */
    CRUET_UNROLL
    for (unsigned i = 0; i < chunks; i++) {
        masks[i] = _mm256_cmpeq_epi8(row, row_numbers(i));
        rows[i] |= masks[i];
        pivot |= eta[i] & masks[i];
    }
    const vector place = low_nibbles(row); /* r's byte in its lane */
    const vector inverse = shuffle(load_lanes(cruet_gf16.inverses), shuffle(pivot, place));
    const vector divide = shuffle(load_lanes(powers), logs_of_multiples(inverse));
    /* `divide` is the table of e / p. A mask's byte is -1, so its absolute value is the 1 at r. */
    CRUET_UNROLL
    for (unsigned i = 0; i < chunks; i++)
        eta[i] = shuffle(divide, eta[i] ^ _mm256_abs_epi8(masks[i]));

    /* A table takes long to make, so the next group's is begun before this one is used. */
    vector table = repeated(0);
    if (column % GROUP == GROUP - 1) /* nothing more of its own group is needed */
        group += chunks * VECTOR;
    for (const uint8_t *next = group; next <= end; next += chunks * VECTOR) {
        vector pair = load(next) & masks[0];
        CRUET_UNROLL
        for (unsigned i = 1; i < chunks; i++)
            pair = accumulate(pair, load(next + i * VECTOR) & masks[i]);
        const vector next_table = multiples_of_pair(shuffle(pair, place));
        if (next != group) {
            CRUET_UNROLL
            for (unsigned i = 0; i < chunks; i++)
                add_to(group + i * VECTOR, shuffle(table, eta[i]));
            group += chunks * VECTOR;
        }
        table = next_table;
    }
    CRUET_UNROLL
    for (unsigned i = 0; i < chunks; i++)
        add_to(group + i * VECTOR, shuffle(table, eta[i]));
    return (uint8_t)_mm256_cvtsi256_si32(row);
}

CRUET_INLINE void eliminate_all(uint8_t *groups, uint8_t *pivot_rows, size_t unknowns,
                                unsigned chunks) {
    const uint8_t *last = groups + unknowns / GROUP * chunks * VECTOR;
    vector rows[MAX_CHUNKS];
    CRUET_UNROLL
    for (unsigned i = 0; i < chunks; i++)
        rows[i] = row_numbers(i);
    for (size_t c = 0; c < unknowns; c++)
        pivot_rows[c] = eliminate(groups + c / GROUP * chunks * VECTOR, last, c, rows, chunks);
}

/* Replaces each column's row by the right side's element there. A row's number has its chunk in
 * the high nibble and its byte in the low one. NO_ROW is in no chunk, and so gives 0. */
static void read_solution(uint8_t *pivot_rows, const uint8_t *last, size_t unknowns,
                          unsigned chunks) {
    for (size_t c = 0; c < unknowns; c += VECTOR) {
        const nibbles row = split(load(pivot_rows + c));
        vector elements = repeated(0);
        for (unsigned i = 0; i < chunks; i++)
            elements |= shuffle(column_chunk(last, unknowns, i), row.low) &
                        _mm256_cmpeq_epi8(row.high, _mm256_set1_epi8((char)i));
        store(pivot_rows + c, elements);
    }
}

size_t cruet_x86_solve_nibbles(uint8_t *solution, const cruet_system *system, uint8_t *scratch) {
    const size_t unknowns = system->unknowns, cell = system->equations / 2;
    /* Each number of chunks has code of its own, so the rare ones are rounded up. */
    static const uint8_t rounded[MAX_CHUNKS] = {4, 4, 4, 4, 5, 7, 7, 8, 9};
    const unsigned chunks = rounded[(cell - 1) / QUARTER];
    uint8_t *last = scratch + unknowns / GROUP * chunks * VECTOR;
    uint8_t *pivot_rows = last + chunks * VECTOR;
    pack(scratch, system, cell, chunks);
    /* The padding is for read_solution's last vector, and gives 0 after an odd last unknown. */
    memset(pivot_rows, NO_ROW, unknowns + VECTOR);

    if (chunks == 4)
        eliminate_all(scratch, pivot_rows, unknowns, 4);
    else if (chunks == 5)
        eliminate_all(scratch, pivot_rows, unknowns, 5);
    else if (chunks == 7)
        eliminate_all(scratch, pivot_rows, unknowns, 7);
    else if (chunks == 8)
        eliminate_all(scratch, pivot_rows, unknowns, 8);
    else
        eliminate_all(scratch, pivot_rows, unknowns, MAX_CHUNKS);

    /* Only NO_ROW carries out of its byte, so this counts those with no branch. */
    size_t rank = unknowns;
    for (size_t c = 0; c < unknowns; c++)
        rank -= (pivot_rows[c] + 1u) >> 8;
    read_solution(pivot_rows, last, unknowns, chunks);
    for (size_t c = 0; c < unknowns; c += 2)
        solution[c / 2] = (uint8_t)(pivot_rows[c] | pivot_rows[c + 1] << 4);
    return rank;
}
