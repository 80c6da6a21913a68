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

; N_j is kept as two addends side by side: a product takes both in the cycle that it needs for one.
; So addend a of column c of N_j is cell n_cells + c n_step + ADDENDS j + a.
.equ ADDENDS, 2
.shared n_cells
.shared n_step                  ; ADDENDS k

; N_j = w_j^T (P1 O + P2) + (P1 w_j)^T O, which needs no column of P1. `sweep_rows` has left the
; first bracket at `system` and the second at `rows`. The target is hashed while the array works.
; The last product is still queued on return.
.proc make_n
.in     system, rows, ring
.out    n_cells, n_step
.local  addends, vinegar, oil_lambda, second_addends
    add     n_cells, ring, list_cells
    add     n_cells, n_cells, n
    add     n_step, k, k
    li      addends, ADDENDS
    li      vinegar, VINEGAR

    ; Addend 0 of N_j, column c = column c of (P1 O + P2), times w_j. A round is one j.
    set     ROUNDS, k, 0
    shape   o, v
    steps   n_step, v, 0
    nest    addends, 0, v
    wait_mac 0
    mac.nested n_cells, system, vinegar
    call    hash_target
    beqz    hash_target.lambda, .second_addends

    ; Round 3 adds lambda . s_j to each u(0, j). With lambda cut into v cells and o, that is
    ;
    ;   lambda_v . w_j  +  (lambda_v^T O + lambda_o) x_j
    ;
    ; P1 w_0 gains lambda_v, which brings the first term into a half of u(0, j), and the second into
    ; addend 1 of N_0. Addend 0 gains lambda_o.
    wait_fill 0
    add_linear_term rows, 1, hash_target.lambda, v
    add     oil_lambda, hash_target.lambda, v
    wait_mac 1                                  ; for addend 0
    add_linear_term n_cells, n_step, oil_lambda, o

.second_addends:
    ; Addend 1 of N_j, column c = P1 w_j, times column c of O.
    shape   o, v
    steps   n_step, 0, v
    nest    addends, v, 0
    addi    second_addends, n_cells, 1
    wait_mac 1                                  ; for lambda_v
    mac.nested second_addends, rows, oil
    ret
.endproc

; Each A_i is summed by Horner's rule, all in one walk over the pairs from the highest exponent to
; the lowest. `pair` is the exponent plus 1. A block has a turn in each pair that it belongs to, and
; note i holds `pair` as it was at A_i's last turn, or 0 before its first. So at any time
;
;   z^(note i - 1) times block i = the terms of A_i so far

; A turn: block `to` = z^gap times itself + N_`from`, where `gap` is the fall of the exponent since
; its last turn. A first turn leaves for the `start_block_of_a` that has the same two labels.
;
; The last turn must have finished, since this one reads its result. Each of the `gap` pairs after
; it, this one included, has queued two halves. So it is over once at most 2 gap are unfinished.
.macro add_to_block, to, from, first_turn, done
.local block, addends_of_n, last_turn, gap, queued_since
    mul     block, \to, o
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

; Makes A in the place of P1 O + P2, and queues `right`. The halves are listed in the same walk,
; which gives the array other work while a block is on its way back to memory.
.proc make_system
.in     system, right, rows, ring, n_cells, n_step
.local  addends, ones, note, vinegar, at_i, at_j, unfinished_block, final_turn, terms, weights
    mov     note, k
.forget:
    addi    note, note, -1
    exchange zero, note, 0
    bnez    note, .forget
    li      vinegar, VINEGAR
    start_pairs
    li      addends, ADDENDS
    li      ones, ONES
    steps   1, n_step, 0                        ; of a turn; a half is one product, and needs none

.pair:
    ; The halves are (P1 w_i) . w_j and (P1 w_j) . w_i.
    read_pair
    mul     at_i, i, v
    mul     at_j, j, v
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

    whip_lists ones

    ; A_i = z^(note i - 1) times block i, which a product of no terms gives.
    shape   o, 0
    steps   1, 0, 0
    mov     unfinished_block, system
    li      note, 0
.catch_up:
    exchange final_turn, note, 0
    set     SHIFT, final_turn, -1
    mac.acc.shift unfinished_block, 0, 0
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
    beq     unknowns, m, .counted               ; a square system has no use for r
    add     terms, terms, unknowns
.counted:
    li      weights, FREE - RESULT_CELLS
    shape   1, terms
    wait_mac 0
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
