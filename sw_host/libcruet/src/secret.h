/* Working on secrets without branching on them. */
#ifndef CRUET_SECRET_H
#define CRUET_SECRET_H

#include <stddef.h>
#include <stdint.h>

#ifdef CRUET_VALGRIND
#include <valgrind/memcheck.h>
#endif

/* Tells the constant-time test that a value made from secrets is public. Each use says why. */
static inline void cruet_declassify(const void *data, size_t len) {
#ifdef CRUET_VALGRIND
    (void)VALGRIND_MAKE_MEM_DEFINED(data, len);
#else
    (void)data;
    (void)len;
#endif
}

/* Hides a value from the optimiser, which might otherwise turn a mask into a branch. */
static inline uint64_t cruet_opaque(uint64_t value) {
#ifdef __GNUC__
    __asm__("" : "+r"(value));
    return value;
#else
    volatile uint64_t hidden = value;
    return hidden;
#endif
}

/* All ones if `bit` is 1, and zero if it is 0. */
static inline uint64_t cruet_mask(uint64_t bit) {
    return 0 - cruet_opaque(bit);
}

static inline uint64_t cruet_nonzero_mask(uint64_t value) {
    return cruet_mask((value | (0 - value)) >> 63);
}

#endif
