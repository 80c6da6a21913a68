; Small things that every file uses.

; `result` must not be `b`.
.macro min, result, a, b
    mov     \result, \a
    blt     \a, \b, HERE + 2
    mov     \result, \b
.endm

; Raises `value` to at least `least`.
.macro raise, value, least
    bge     \value, \least, HERE + 2
    mov     \value, \least
.endm

; The entries of a triangle, its diagonal included.
.macro triangle, entries, side
    addi    \entries, \side, 1
    mul     \entries, \entries, \side
    shri    \entries, \entries, 1
.endm

; A sum of no terms is zero.
.macro zero_cells, first, count
    shape   \count, zero
    steps   one, zero, zero
    mac     \first, zero, zero
.endm

.macro read_cells, first, count, step
    shape   \count, zero
    steps   \step, zero, zero
    move.records cells[\first], input, cell_bytes
.endm
