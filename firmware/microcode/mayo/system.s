; MAYO's linear system A x = y.

; N_j is kept as two addends side by side: a product takes both in the cycle that it needs for one.
.shared n_cells                 ; column c of N_j is at n_cells + c n_step + 2 j
.shared n_step                  ; 2 k

; N_j = w_j^T (P1 O + P2) + (P1 w_j)^T O, which needs no column of P1. The target is hashed while
; the array works. The last product is still queued on return.
.proc make_n
.in     system, rows, ring
.out    n_cells, n_step
.local  addends, vinegar, oil_lambda, second
    add     n_cells, ring, list_cells
    add     n_cells, n_cells, n
    add     n_step, k, k
    li      addends, 2
    li      vinegar, VINEGAR
    set     ROUNDS, k, 0
    shape   o, v
    steps   n_step, v, 0
    nest    addends, 0, v
    wait_mac 0
    mac.nested n_cells, system, vinegar
    call    hash_target
    beqz    hash_target.lambda, .from_rows

    wait_fill 0
    add_linear_term rows, 1, hash_target.lambda, v      ; this also reaches N_0, times O
    add     oil_lambda, hash_target.lambda, v
    wait_mac 1
    add_linear_term n_cells, n_step, oil_lambda, o
.from_rows:
    shape   o, v
    steps   n_step, 0, v
    nest    addends, v, 0
    addi    second, n_cells, 1
    wait_mac 1
    mac.nested second, rows, oil
    ret
.endproc

; Block `to` = z^gap times itself + N_`from`, where gap is how far l has fallen since its last turn.
; Note `to` holds `pair` as it was then, or 0. Every pair since has queued two products or more, so
; that turn is over once at most `gap` are left, or twice that after both halves of this pair's u:
; `spare` is then `gap`. A first turn goes to the `start_block_of_a` with the same two labels.
.macro add_to_block, to, from, spare, first_turn, done
.local block, term, gap
    mul     block, \to, o
    add     block, block, system
    add     term, n_cells, \from
    add     term, term, \from
    exchange gap, \to, pair
    beqz    gap, \first_turn
    sub     gap, gap, pair
    set     SHIFT, gap, 0
    add     pending, gap, \spare
    wait_mac pending
    mac.acc.shift block, term, ones
\done:
.endm

.macro start_block_of_a, first_turn, done
\first_turn:
    beq     pair, pairs, @first_pair
@start:
    mac     block, term, ones
    jump    \done
@first_pair:
    wait_mac 1                                  ; for N, in the first pair
    jump    @start
.endm

; Block i of A is the sum over j of z^l(i, j) N_j, by Horner's rule from the highest l. The same
; loop lists u, which gives the array other work while a block is on its way back to memory. In the
; end `right` is queued, as y + A r.
.proc make_system
.in     system, right, rows, ring, n_cells, n_step
.local  addends, ones, note, vinegar, at_i, at_j, pending, power, terms, weights, column
    mov     note, k
.forget:
    addi    note, note, -1
    exchange zero, note, 0
    bnez    note, .forget
    li      vinegar, VINEGAR
    start_pairs
    li      addends, 2
    li      ones, ONES
    steps   1, n_step, 0
    wait_mac 1
.pair:
    read_pair
    mul     at_i, i, v
    mul     at_j, j, v
    shape   1, v
    list_half first_half, vinegar, at_i, at_j
    add     second_half, first_half, pairs
    beq     i, j, .diagonal
    list_half second_half, vinegar, at_j, at_i
    shape   o, addends
    add_to_block i, j, gap, .start_i, .added_to_i
    add_to_block j, i, gap, .start_j, .next_pair
    addi    first_half, first_half, 1
    loop    pair, .pair

    whip_lists ones
    shape   o, 0
    steps   1, 0, 0
    mov     column, system
    li      note, 0
.catch_up:
    exchange power, note, 0
    set     SHIFT, power, -1
    mac.acc.shift column, 0, 0
    add     column, column, o
    addi    note, note, 1
    blt     note, k, .catch_up

    li      terms, RESULT_CELLS                 ; which lie just before A
    beq     unknowns, m, .counted               ; a square system has no use for r
    add     terms, terms, unknowns
.counted:
    li      weights, FREE - RESULT_CELLS
    shape   1, terms
    wait_mac 0
    mac     right, work, weights
    ret

.diagonal:
    shape   1, 0                                ; u(i, i) has one half only
    mac     second_half, 0, 0
    shape   o, addends
    add_to_block j, i, 0, .start_j, .added_once
    jump    .next_pair
    start_block_of_a .start_i, .added_to_i
    start_block_of_a .start_j, .next_pair
.endproc
