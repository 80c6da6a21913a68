// Products of secret scalars and 16-byte cells in the tower GF(16). Outputs are packed.

#include "m4/asm.inc"
#include "multiply.inc"

cell .req r11
scalars .req r12
strides .req lr

.macro load_cell
    ldr x0, [cell]
    ldr x1, [cell, #4]
    ldr x2, [cell, #8]
    ldr x3, [cell, #12]
.endm

.macro clear_sum
    .irp plane, sum0, sum1, sum2, sum3
    movs \plane, #0
    .endr
.endm

.macro add_sum_to_cell
    transpose sum0, sum1, sum2, sum3
    load_cell
    eors sum0, x0
    eors sum1, x1
    eors sum2, x2
    eors sum3, x3
    str sum0, [cell]
    str sum1, [cell, #4]
    str sum2, [cell, #8]
    str sum3, [cell, #12]
.endm

// void cruet_rainbow_sum_<form>(uint8_t *out, const uint8_t *cells, const uint8_t *scalars,
//                               const uint8_t *scalars_end, uint32_t strides)
//
// out += the sum of at least one product. `strides` holds the distance between cells above that
// between scalars, 16 bits each.
.macro sum name, packed
function \name
    push {r0, r3-r11, lr}
    ldr strides, [sp, #44]
    mov cell, r1
    mov scalars, r2
    clear_sum
1:  load_cell
    ldrb scalar, [scalars]
    add cell, cell, strides, lsr #16
    uxtah scalars, scalars, strides
    .if \packed
    transpose x0, x1, x2, x3
    .endif
    multiply_tower
    ldr t0, [sp, #4] // scalars_end
    cmp scalars, t0
    bne 1b

    pop {cell, scalars}
    add_sum_to_cell
    pop {r4-r11, pc}
end_function \name
.endm

    sum cruet_rainbow_sum_packed, 1
    sum cruet_rainbow_sum_bitsliced, 0

// void cruet_rainbow_spread(uint8_t *out, const uint8_t *cell, const uint8_t *scalars,
//                           const uint8_t *scalars_end, size_t out_stride)
//
// Adds the packed cell, times each of at least one scalar, to that scalar's output.
function cruet_rainbow_spread
    push {r4-r11, lr}
    ldr strides, [sp, #36]
    mov cell, r1
    load_cell
    transpose x0, x1, x2, x3
    push {r3, x0, x1, x2, x3}
    mov cell, r0
    mov scalars, r2
1:  ldrb scalar, [scalars], #1
    ldr x0, [sp, #4]
    ldr x1, [sp, #8]
    ldr x2, [sp, #12]
    ldr x3, [sp, #16]
    clear_sum
    multiply_tower
    add_sum_to_cell
    add cell, strides
    ldr t0, [sp] // scalars_end
    cmp scalars, t0
    bne 1b

    clear_sum // to wipe the planes with
    strd sum0, sum1, [sp, #4]
    strd sum2, sum3, [sp, #12]
    add sp, #20
    pop {r4-r11, pc}
end_function cruet_rainbow_spread
