; N_j = w_j^T ((P1 + P1^T) O + P2), from which system.s makes A. Both ways to it leave one product
; queued, which does not write `rows`.
;
; Round 3 adds lambda . s_j to each u(0, j). With lambda cut into v cells and o, that is
;
;   lambda_v . w_j  +  (lambda_v^T O + lambda_o) x_j
;
; P1 w_0 gains lambda_v, which brings the first term into a half of u(0, j). N_0 gains the bracket.

; N_j can be two addends side by side: a product takes both in the cycle that it needs for one.
; So addend a of column c of N_j is cell n_cells + c n_step + ADDENDS j + a.
.equ ADDENDS, 2
.shared n_cells
.shared n_step                  ; ADDENDS k
.shared addends                 ; that are in use

; Sets `mac` to take each column of a matrix times a w_j, and `mac.nested` to take a j in each round.
.macro walk_columns
    add     n_cells, ring, list_cells
    add     n_cells, n_cells, n
    add     n_step, k, k
    shape   o, v
    steps   n_step, v, 0
    nest    ADDENDS, 0, pitch
.endm

; All that the rest of the attempt needs and that the array has no part in, to do while it works.
.proc work_meanwhile
.in     vinegar_cells, ring
.out    lambda_v, lambda_o
.local  note
    call    hash_target
    mov     lambda_v, hash_target.lambda
    add     lambda_o, lambda_v, v
    call    vinegar_to_cells
    mov     note, k                             ; `make_system` starts from empty notes
.forget:
    addi    note, note, -1
    exchange zero, note, 0
    bnez    note, .forget
    wait_fill 0
    ret
.endproc

; Adds lambda_v to P1 w_0, and then the cells at `lambda_o` to N_0, once those are finished.
.macro add_lambda
    add_linear_term rows, 1, work_meanwhile.lambda_v, v
    wait_mac 1
    add_linear_term n_cells, n_step, work_meanwhile.lambda_o, o
.endm

; N_j = w_j^T (P1 O + P2) + (P1 w_j)^T O, which needs no column of P1. `sweep_rows` has left the
; first bracket at `system` and the second at `rows`. So lambda_v^T O comes in by itself.
.proc n_from_table
.in     system, rows, vinegar_cells, ring, pitch
.out    n_cells, n_step, addends
.local  vinegar, second_addends
    li      addends, ADDENDS
    li      vinegar, VINEGAR
    walk_columns
    set     ROUNDS, k, 0
    wait_mac 0
    mac.nested n_cells, system, vinegar
    call    work_meanwhile
    beqz    work_meanwhile.lambda_v, .second_addends
    add_lambda
.second_addends:
    shape   o, v
    steps   n_step, 0, v
    nest    addends, v, 0
    addi    second_addends, n_cells, 1
    wait_mac 1                                  ; for lambda_v
    mac.nested second_addends, rows, oil
    ret
.endproc

; N_j = w_j^T S, for a warm key. N_0 goes first, so that nothing has to wait for lambda.
.proc n_from_memory
.in     rows, vinegar_cells, ring, pitch
.out    n_cells, n_step, addends
.local  second_n, second_w
    li      addends, 1
    walk_columns
    mac     n_cells, p1_cells, VINEGAR
    call    work_meanwhile
    beqz    work_meanwhile.lambda_v, .others
    steps   1, 0, v
    mac.acc work_meanwhile.lambda_o, work_meanwhile.lambda_v, oil
    wait_mac 2                                  ; for P1 w_0
    add_lambda
.others:
    shape   o, v
    steps   n_step, v, 0
    set     ROUNDS, k, -1
    addi    second_n, n_cells, ADDENDS
    addi    second_w, pitch, VINEGAR
    mac.nested second_n, p1_cells, second_w
    ret
.endproc
