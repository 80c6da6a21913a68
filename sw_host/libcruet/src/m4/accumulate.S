// The inner loop of UOV verification: sums[products[variable]] += cell, for each cell of a row.
// All of it is public. An accumulator is word-aligned and padded to whole words.

#include "asm.inc"

sums .req r0
products .req r1
variables .req r2
cells .req r3
sum .req r12
variables_end .req lr

    .set UNROLLED_CELLS, 4

.macro load_pair term, total, cell, at
    ldr \term, [cells, #\cell + \at]
    ldr \total, [sum, #\at]
.endm

.macro store_sum term, total, cell, at
    eors \term, \total
    str \term, [sum, #\at]
.endm

// The loads come in one run, so that each but the first takes a single cycle.
.macro add_words words, cell, at
    .irp step, load_pair, store_sum
    \step r4, r5, \cell, \at
    \step r6, r7, \cell, \at+4
    \step r8, r9, \cell, \at+8
    .if \words == 4
    \step r10, r11, \cell, \at+12
    .endif
    .endr
.endm

// Adds the cell that starts `cell` bytes on from `cells`.
.macro add_cell bytes, cell
    ldrb r4, [variables], #1
    .if \bytes == 32
    cbz r4, 9f              // in GF(16) zeros are common enough to look for
    ldrb sum, [products, r4]
    add sum, sums, sum, lsl #5
    .else
    movs r5, #(\bytes + 3) & ~3
    ldrb sum, [products, r4]
    mla sum, sum, r5, sums
    .endif
    add_words 4, \cell, 0
    add_words 4, \cell, 16
    .if \bytes >= 44
    add_words 3, \cell, 32
    .endif
    .if \bytes == 45
    ldrb r4, [cells, #\cell + 44]
    ldr r5, [sum, #44]
    store_sum r4, r5, \cell, 44
    .endif
9:
.endm

// void cruet_m4_accumulate<bytes>(uint8_t *sums, const uint8_t *products,
//                                 const uint8_t *variables, const uint8_t *cells, size_t count)
.macro accumulate name, bytes
function \name
    push {r4-r11, lr}
    ldr r4, [sp, #36]
    add variables_end, variables, r4
    b 2f
1:  add_cell \bytes, 0
    adds cells, #\bytes
2:  sub r4, variables_end, variables
    tst r4, #UNROLLED_CELLS - 1
    bne 1b
    cmp r4, #0
    beq 4f

3:  .set offset, 0
    .rept UNROLLED_CELLS
    add_cell \bytes, offset
    .set offset, offset + \bytes
    .endr
    add cells, #offset
    cmp variables, variables_end
    bne 3b
4:  pop {r4-r11, pc}
end_function \name
.endm

    accumulate cruet_m4_accumulate32, 32
    accumulate cruet_m4_accumulate44, 44
    accumulate cruet_m4_accumulate45, 45
