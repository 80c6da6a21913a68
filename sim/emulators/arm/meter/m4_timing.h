// The Cortex-M4 timing model, at zero wait states. docs/arm.md tabulates the rules.
//
// Every instruction costs one cycle, even one that an IT block skips. The functions here give the
// cycles beyond that one.
#ifndef CRUET_M4_TIMING_H
#define CRUET_M4_TIMING_H

#include <stdbool.h>
#include <stdint.h>

enum {
    M4_TAKEN_BRANCH_EXTRA = 2
};

typedef enum {
    M4_NO_TRANSFER,
    M4_LOAD,
    M4_STORE_IMMEDIATE_OFFSET,
    M4_STORE_REGISTER_OFFSET,
    M4_MULTIPLE, // LDM, STM, PUSH, POP, LDRD, STRD, table branches and floating-point transfers
} m4_transfer;

// A Thumb instruction is one halfword, or two.
unsigned m4_size(const uint16_t *code);
m4_transfer m4_classify(const uint16_t *code);
unsigned m4_arithmetic_extra(const uint16_t *code);

// The cost of one access that the instruction really made.
unsigned m4_access_extra(m4_transfer transfer, uint64_t address, unsigned bytes, bool after_load);

#endif
