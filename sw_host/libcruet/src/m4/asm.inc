// Shared by the Cortex-M4 assembly files. None of them needs the floating-point unit.

    .syntax unified
    .thumb

// Each function has a section of its own, so that the linker can drop it.
.macro function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .global \name
    .type \name, %function
\name:
.endm

.macro end_function name
    .size \name, . - \name
.endm

.macro load_address register, symbol
    movw \register, #:lower16:\symbol
    movt \register, #:upper16:\symbol
.endm
