; Small things that every file uses.

; `result` must not be `b`.
.macro min, result, a, b
    mov     \result, \a
    blt     \a, \b, @done
    mov     \result, \b
@done:
.endm

; Raises `value` to at least `least`.
.macro raise, value, least
    bge     \value, \least, @done
    mov     \value, \least
@done:
.endm

; Lowers `value` to at most `most`.
.macro lower, value, most
    blt     \value, \most, @done
    mov     \value, \most
@done:
.endm

; Moves `length` bytes, which may be none.
.macro move_if_any, sink, source, length
    beqz    \length, @done
    move    \sink, \source, \length
@done:
.endm

; The entries of a triangle, its diagonal included.
.macro triangle, entries, side
    addi    \entries, \side, 1
    mul     \entries, \entries, \side
    shri    \entries, \entries, 1
.endm

; A sum of no terms is zero.
.macro zero_cells, first, count
    shape   \count, 0
    steps   1, 0, 0
    mac     \first, 0, 0
.endm

; Reads as many cells as `shape` says, as far apart as `steps` says.
.macro read_run, first
    move.records cells[\first], input, cell_bytes
.endm

.macro fold_run, first
    move.records.joined test, cells[\first], cell_bytes
.endm

.macro read_cells, first, count
    shape   \count, 0
    steps   1, 0, 0
    read_run \first
.endm
