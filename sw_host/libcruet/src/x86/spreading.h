/* The stream, with the products of a spreading between its rounds. AES then sets the pace alone:
 * the products' loads, stores and additions use what it leaves idle.
 *
 * A shared batch makes SHARED_BYTES of the stream, and multiplies as many bytes of the cell. It has
 * as many registers as rounds, so that is one register's worth of products to a round. A product is
 * a whole vector, and so follows every round, or every other one if `blocks` is half a vector.
 *
 * The including file supplies what stream.h needs, and the type `factor`, with
 * load_factor(multiplier) and times(factor, vector). */
#ifndef CRUET_SPREADING_H
#define CRUET_SPREADING_H

#include "stream.h"

enum {
    SHARED_BATCH = 8, /* leaves registers for the products */
    SHARED_BYTES = SHARED_BATCH * sizeof(blocks),
    ROUNDS_TO_A_PRODUCT = VECTOR / sizeof(blocks)
};

_Static_assert(SHARED_BATCH == FULL_ROUNDS - SKIPPED_ROUNDS,
               "the products must cover SHARED_BYTES");

typedef struct {
    factor by;
    uint8_t *out;
    const uint8_t *cell;
} product;

CRUET_INLINE void add_product_at(const product *p, size_t at) {
    add_to(p->out + at, times(p->by, load(p->cell + at)));
}

CRUET_INLINE void finish_shared_batch(run *r, const product *p, size_t at) {
    blocks states[SHARED_BATCH];
    CRUET_UNROLL
    for (unsigned b = 0; b < SHARED_BATCH; b++)
        states[b] = load_blocks(r->starts + sizeof(blocks) * b) ^ as_blocks(r->offset);
    CRUET_UNROLL
    for (unsigned round = FIRST_ROUND; round <= FULL_ROUNDS; round++) {
        const blocks key = as_blocks(load_half(r->aes->round_keys[round]));
        CRUET_UNROLL
        for (unsigned b = 0; b < SHARED_BATCH; b++) {
            if (round == FULL_ROUNDS)
                store_blocks(r->out + sizeof(blocks) * b, aes_round(states[b], key, true));
            else
#ifdef CRUET_EMULATE_GFNI
                states[b] = aes_round(states[b], key, false);
#else
                /* Volatile, so that the compiler leaves the rounds between the products. */
                __asm__ volatile("vaesenc %1, %0, %0" : "+v"(states[b]) : "v"(key));
#endif
        }
        if ((round - FIRST_ROUND) % ROUNDS_TO_A_PRODUCT == 0) {
            add_product_at(p, at);
            at += VECTOR;
            __asm__ volatile("" ::: "memory"); /* and the product's accesses between the rounds */
        }
    }
    r->out += SHARED_BYTES;
    r->starts += SHARED_BYTES;
    r->count -= SHARED_BATCH * REGISTER_BLOCKS;
}

CRUET_INLINE void make_stream_and_spread(const cruet_stream *stream, uint8_t *out, uint32_t first,
                                         size_t count, const cruet_spreading *spreading) {
    const product p = {load_factor(spreading->multiplier), spreading->out, spreading->cell};
    /* The last strip may overlap the one before. Done first, its store holds up no load. */
    const size_t whole = spreading->width / VECTOR * VECTOR;
    if (whole < spreading->width) {
        const strip s = strip_from(whole, spreading->width);
        store_strip(p.out, s, plus_strip(times(p.by, load_strip(p.cell, s)), p.out, s));
    }
    run r = {.aes = &stream->aes, .out = out};
    size_t at = 0;
    while (count) {
        begin_run(&r, stream, &first, &count);
        if (r.aes->rounds != FULL_ROUNDS) {
            finish_run(&r, REDUCED_ROUNDS, false);
            continue;
        }
        for (; r.count >= SHARED_BATCH * REGISTER_BLOCKS && at + SHARED_BYTES <= whole;
             at += SHARED_BYTES)
            finish_shared_batch(&r, &p, at);
        finish_run(&r, FULL_ROUNDS, false);
    }
    for (; at < whole; at += VECTOR)
        add_product_at(&p, at);
}

#endif
