; Whipping: the sum over pairs of z^l u(i, j), which is how MAYO combines k copies of the map.
;
; The two halves of u, `rows`_i . s_j and `rows`_j . s_i, are listed apart in the ring's place,
; highest l first, and whipped apart into the two cells after the target. These are macros so that
; signing can build its system in the same loop.

.equ LISTS, 2

.macro start_pairs
.local pair, first_half, second_half
    mov     pair, pairs
    mov     first_half, ring
.endm

; The pair whose exponent is `pair` - 1. Its parameter word is i + 16 j.
.macro read_pair
.local word, i, j
    param   word, pair, PARAM_PAIRS - 1
    shri    j, word, 4
    andi    i, word, 15
.endm

; Queues one half of u. The offsets are those of two vectors, and of their rows.
.macro list_half, half, vectors, rows_offset, vector_offset
.local its_rows, its_vector
    add     its_rows, rows, \rows_offset
    add     its_vector, \vectors, \vector_offset
    mac     \half, its_rows, its_vector
.endm

; Queues both sums, once only `later` products are unfinished. By Horner's rule, a list u_0, u_1, ...
; gives (u_0 z + u_1) z + ..., so its last entry has the exponent 0.
.macro whip_lists, ones, later
.local lists, whipped
    li      lists, LISTS
    shape   lists, pairs
    steps   1, pairs, 0
    addi    whipped, work, 1
    wait_mac \later
    mac.horner whipped, ring, \ones
.endm
