// The inner loop of UOV verification: sums[products[variable]] += cell, for each cell of a row.
// All of it is public. An accumulator is word-aligned and padded to whole words.

#include "asm.inc"

sums .req r0
products .req r1
variables .req r2
cell .req r3
sum .req r12
variables_end .req lr

.macro load_pair term, total, at
    ldr \term, [cell, #\at]
    ldr \total, [sum, #\at]
.endm

.macro store_sum term, total, at
    eors \term, \total
    str \term, [sum, #\at]
.endm

// The loads come in one run, so that each but the first takes a single cycle.
.macro add_words words, at
    .irp step, load_pair, store_sum
    \step r4, r5, \at
    \step r6, r7, \at+4
    \step r8, r9, \at+8
    .if \words == 4
    \step r10, r11, \at+12
    .endif
    .endr
.endm

.macro add_cell bytes
    ldrb r4, [variables], #1
    .if \bytes == 32        // in GF(16), where zeros are common enough to look for
    cbz r4, 3f
    .endif
    ldrb sum, [products, r4]
    .if \bytes == 32
    add sum, sums, sum, lsl #5
    .else
    movs r4, #(\bytes + 3) & ~3
    mla sum, sum, r4, sums
    .endif
    add_words 4, 0
    add_words 4, 16
    .if \bytes >= 44
    add_words 3, 32
    .endif
    .if \bytes == 45
    ldrb r4, [cell, #44]
    ldr r5, [sum, #44]
    eors r4, r5
    str r4, [sum, #44]
    .endif
3:  adds cell, #\bytes
.endm

// void cruet_m4_accumulate<bytes>(uint8_t *sums, const uint8_t *products,
//                                 const uint8_t *variables, const uint8_t *cells, size_t count)
.macro accumulate name, bytes
function \name
    push {r4-r11, lr}
    ldr r4, [sp, #36]
    add variables_end, variables, r4
    lsls r4, #31
    bmi 2f
1:  add_cell \bytes
2:  add_cell \bytes
    cmp variables, variables_end
    bne 1b
    pop {r4-r11, pc}
end_function \name
.endm

    accumulate cruet_m4_accumulate32, 32
    accumulate cruet_m4_accumulate44, 44
    accumulate cruet_m4_accumulate45, 45
