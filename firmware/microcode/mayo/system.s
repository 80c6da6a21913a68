; MAYO's linear system A x = y.
;
; The signature is s_i = (w_i + O x_i, x_i) for i < k. Each pair i <= j has an exponent l(i, j), and
; the sum over the pairs of z^l u(i, j) must be the target t. The map vanishes on the oil space, so
; with N_i = w_i^T ((P1 + P1^T) O + P2) each u is linear in x:
;
;   u(i, j) = w_i^T P1 w_j + w_j^T P1 w_i  +  N_i x_j + N_j x_i         if i < j
;   u(i, i) = w_i^T P1 w_i                 +  N_i x_i
;
; The left-hand terms are whip.s's two halves, and go into y. The others make A, which has a block
; of o columns for each x_i:
;
;   y   = t + the sum over the pairs of z^l(i, j) times both halves
;   A_i = the sum over j of z^l(i, j) N_j,  where l(j, i) = l(i, j)

; Each A_i is summed by Horner's rule, all in one walk over the pairs from the highest exponent to
; the lowest. `pair` is the exponent plus 1. A block has a turn in each pair that it belongs to, and
; note i holds `pair` as it was at A_i's last turn, or 0 before its first. So at any time
;
;   z^(note i - 1) times block i = the terms of A_i so far

; A turn: block `to` = z^gap times itself + N_`from`, where `gap` is the fall of the exponent since
; its last turn. A first turn leaves for the `start_block_of_a` that has the same two labels. `to`
; and `from` are i and j, in either order.
;
; The last turn must have finished, since this one reads its result. Each of the `gap` pairs after
; it, this one included, has queued two halves. So it is over once at most 2 gap are unfinished.
.macro add_to_block, to, from, first_turn, done
.local block, addends_of_n, last_turn, gap, queued_since
    andi    block, both_\to, 255
    add     block, block, system
    add     addends_of_n, n_cells, \from
    add     addends_of_n, addends_of_n, \from
    exchange last_turn, \to, pair
    beqz    last_turn, \first_turn
    sub     gap, last_turn, pair
    set     SHIFT, gap, 0
    add     queued_since, gap, gap
    wait_mac queued_since
    mac.acc.shift block, addends_of_n, ones
\done:
.endm

; A first turn: block = N, whatever it held. This lies outside the loop, so that the other turns
; take no branch. The first pair has only first turns, so the wait for N is here.
.macro start_block_of_a, first_turn, done
\first_turn:
    beq     pair, pairs, @wait_for_n
@start:
    mac     block, addends_of_n, ones
    jump    \done
@wait_for_n:
    wait_mac 1                                  ; two halves have been queued since N
    jump    @start
.endm

; Makes A at `system`, and queues `right`. The halves are listed in the same walk,
; which gives the array other work while a block is on its way back to memory.
.proc make_system
.in     system, right, rows, ring, pitch, n_cells, n_step, addends
.local  ones, note, vinegar, at_i, at_j, unfinished_block, final_turn, terms, weights
.local  both_pitches, both_i, both_j, later
    ; On 16 rows the program sets this loop's pace. So one `mul` gives both of an index's offsets:
    ; i o, which is under 256, in its low byte, and i `pitch` above that.
    mul     both_pitches, pitch, 256
    add     both_pitches, both_pitches, o
    li      vinegar, VINEGAR
    start_pairs
    li      ones, ONES
    steps   1, n_step, 0                        ; of a turn; a half is one product, and needs none
    wait_mac 1                                  ; for `rows`

.pair:
    ; The halves are (P1 w_i) . w_j and (P1 w_j) . w_i.
    read_pair
    mul     both_i, i, both_pitches
    mul     both_j, j, both_pitches
    shri    at_i, both_i, 8
    shri    at_j, both_j, 8
    shape   1, v
    list_half first_half, vinegar, at_i, at_j
    add     second_half, first_half, pairs
    beq     i, j, .diagonal
    list_half second_half, vinegar, at_j, at_i

    ; A_i takes N_j, and A_j takes N_i.
    shape   o, addends
    add_to_block i, j, .start_i, .added_to_i
    add_to_block j, i, .start_j, .next_pair
    addi    first_half, first_half, 1
    loop    pair, .pair

    whip_lists ones, 1                          ; a turn has followed the last halves

    ; A_i = z^(note i - 1) times block i, which a product of no terms gives.
    shape   o, 0
    steps   1, 0, 0
    mov     unfinished_block, system
    li      note, 0
    li      later, 0                            ; products that follow the whipping
    wait_mac 1                                  ; for the turns
.catch_up:
    exchange final_turn, note, 0
    set     SHIFT, final_turn, -1
    beq     final_turn, 1, .caught_up
    mac.acc.shift unfinished_block, 0, 0
    addi    later, later, 1
.caught_up:
    add     unfinished_block, unfinished_block, o
    addi    note, note, 1
    blt     note, k, .catch_up

    ; The solver gives 0 for each unknown that has no pivot, where MAYO wants r. So it solves
    ; A x = y + A r, and r is added afterwards. That right-hand side is one product, since both its
    ; cells and its scalars lie in a row:
    ;
    ;   cells, from `work`      t   whipped list   whipped list   the k o columns of A
    ;   scalars                 1   1              1              r, at FREE
    li      terms, RESULT_CELLS
    beq     unknowns, m, .counted               ; a square system has no use for r, or yet for A
    add     terms, terms, unknowns
    li      later, 0
.counted:
    li      weights, FREE - RESULT_CELLS
    shape   1, terms
    wait_mac later
    mac     right, work, weights
    ret

.diagonal:
    ; u(i, i) has one half, so the other is a sum of no terms. A_i takes N_i once, in a copy of
    ; the turn above: the array has little queued here, and would stand idle during a jump to it.
    shape   1, 0
    mac     second_half, 0, 0
    shape   o, addends
    add_to_block j, i, .start_j, .added_once
    jump    .next_pair
    start_block_of_a .start_i, .added_to_i
    start_block_of_a .start_j, .next_pair
.endproc
