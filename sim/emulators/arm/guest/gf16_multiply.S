// One bitsliced multiplication in each form of GF(16), and a function that does all but multiply.
//
// void multiply_in_<form>(uint32_t planes[8], unsigned scalar)     the sum, then the cell

#include "m4/asm.inc"
#include "rainbow/m4/multiply.inc"

// multiply_tower's counterpart modulo x^4 + x + 1, which Rainbow's keys do not use.
.macro multiply_direct
    lsls t0, scalar, #31
    eor t0, x0, x3
    eor t1, x2, x3
    add_if mi, x0, x1, x2, x3
    add_if cs, x3, t0, x1, x2
    lsls scalar, scalar, #29
    eor x0, x1, x2
    add_if mi, x2, t1, t0, x1
    add_if cs, x1, x0, t1, t0
.endm

.macro multiply_nothing
.endm

.irp form, tower, direct, nothing
function multiply_in_\form
    push {r4-r10, lr}
    mov r12, r0
    mov scalar, r1
    ldmia r12, {sum0, sum1, sum2, sum3, x0, x1, x2, x3}
    multiply_\form
    stmia r12, {sum0, sum1, sum2, sum3}
    pop {r4-r10, pc}
end_function multiply_in_\form
.endr
