// AES in counter mode by table look-up. The addresses depend on the key: public keys only.
//
// A column is a little-endian word. Within a run of 256 counter values only the last byte of the
// block changes, so the first two rounds take five look-ups instead of 32.

#include "asm.inc"

table .req r12
keys .req lr

    // struct aes_run, which the function copies to its frame
    .set ROUND2, 0
    .set ROUND1, 16
    .set LAST_BYTE_MASK, 20
    .set THIRD_KEY, 24
    .set LAST_KEY, 28
    // the arguments
    .set OUT, 32
    .set COUNTER, 36
    .set COUNTER_END, 40
    .set FRAME, 44

.macro split_column column
    uxtb r8, \column
    uxtb r9, \column, ror #8
    uxtb r10, \column, ror #16
    lsr r11, \column, #24
.endm

// Adds what each byte of a column gives to the next state. ShiftRows sends row r to `to<r>`.
.macro mix_column column, to0, to1, to2, to3
    split_column \column
    .irp byte, r8, r9, r10, r11
    ldr \byte, [table, \byte, lsl #2]
    .endr
    eor \to0, \to0, r8, ror #24
    eor \to1, \to1, r9, ror #16
    eor \to2, \to2, r10, ror #8
    eor \to3, \to3, r11
.endm

.macro substitute_column column, to0, to1, to2, to3
    split_column \column
    .irp byte, r8, r9, r10, r11
    ldrb \byte, [table, \byte, lsl #2]
    .endr
    eor \to0, \to0, r8
    eor \to1, \to1, r9, lsl #8
    eor \to2, \to2, r10, lsl #16
    eor \to3, \to3, r11, lsl #24
.endm

.macro round step, from0, from1, from2, from3, to0, to1, to2, to3
    ldmia keys!, {\to0, \to1, \to2, \to3}
    \step \from0, \to0, \to3, \to2, \to1
    \step \from1, \to1, \to0, \to3, \to2
    \step \from2, \to2, \to1, \to0, \to3
    \step \from3, \to3, \to2, \to1, \to0
.endm

// void cruet_m4_aes_run(uint8_t *out, unsigned counter, unsigned counter_end,
//                       const struct aes_run *run)       counter < counter_end <= 256
function cruet_m4_aes_run
    push {r0-r2, r4-r11, lr}
    ldmia r3, {r4-r11}
    push {r4-r11}
    load_address table, cruet_m4_aes_table
    mov r8, r1

.Lblock:
    ldmia sp, {r0-r5, keys}
    eor r5, r5, r8
    ldr r5, [table, r5, lsl #2]
    eor r4, r4, r5
    mix_column r4, r0, r3, r2, r1
    b .Lodd_round

.Leven_round:
    round mix_column, r4, r5, r6, r7, r0, r1, r2, r3
.Lodd_round:
    round mix_column, r0, r1, r2, r3, r4, r5, r6, r7
    ldr r8, [sp, #LAST_KEY]
    cmp r8, keys
    bne .Leven_round
    round substitute_column, r4, r5, r6, r7, r0, r1, r2, r3

    ldr r4, [sp, #OUT]
    ldr r8, [sp, #COUNTER]
    ldr r6, [sp, #COUNTER_END]
    .irp column, r0, r1, r2, r3
    str \column, [r4], #4
    .endr
    add r8, #1
    str r4, [sp, #OUT]
    str r8, [sp, #COUNTER]
    cmp r8, r6
    bne .Lblock

    add sp, #FRAME
    pop {r4-r11, pc}
end_function cruet_m4_aes_run

// Entry a is the column that MixColumns makes of S(a) in the last row: S(a), S(a), 3 S(a), 2 S(a).
// The assembler works it out from the definition in FIPS 197, section 5.1.1.
.macro times_x value
    .set \value, (\value << 1) ^ ((\value >> 7) * 0x11b)
.endm

.macro multiply product, left, right
    .set partial, 0
    .irp bit, 7, 6, 5, 4, 3, 2, 1, 0
    times_x partial
    .set partial, partial ^ (((\right >> \bit) & 1) * \left)
    .endr
    .set \product, partial
.endm

    .section .rodata.cruet_m4_aes_table, "a", %progbits
    .balign 4
    .global cruet_m4_aes_table
    .type cruet_m4_aes_table, %object
cruet_m4_aes_table:
    .set input, 0
    .rept 256
    .set square, input
    .set inverse, 1
    .rept 7
    multiply square, square, square
    multiply inverse, inverse, square
    .endr
    .set spread, inverse ^ (inverse << 1) ^ (inverse << 2) ^ (inverse << 3) ^ (inverse << 4)
    .set once, (spread ^ (spread >> 8) ^ 0x63) & 0xff
    .set twice, once
    times_x twice
    .byte once, once, once ^ twice, twice
    .set input, input + 1
    .endr
    .size cruet_m4_aes_table, . - cruet_m4_aes_table
