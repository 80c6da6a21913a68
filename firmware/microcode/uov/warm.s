; EXPAND, which makes a compact secret key a warm one: its matrices stay in key memory.

.equ COMPARED_SUMS, 4           ; by which the two copies that it builds are compared

; P1 and S = (P1 + P1^T) O + P2, from the seed alone. The ring is near the top.
.proc build_matrices
.local  ring, table_at, ring_cells, p1_at
    sub     table_at, oil_cells, p2_cells
    sub     p1_at, table_at, p1_cells
    call    start_aes
    fill    p1_at, 0, p1_cells
    call    uov_squeeze_oil
    add     ring_cells, v, v
    add     ring_cells, ring_cells, ring_cells
    sub     ring, top, ring_cells
    sub     ring, ring, p1_at
    wait_fill 0
    jump    uov_make_s
.endproc

; With weights from O, which the host does not know, so that a term in the wrong cell shows too.
.macro weigh_matrices, first
    call    sum_key, at=\first, sums=work, count=COMPARED_SUMS, weights=oil
.endm

; A checksum cannot see a fault that came before it, so a trial copy is built first, one cell higher
; in case a bit is stuck. The key counts as gone meanwhile, in case of an abort.
.proc uov_expand
.out    may_check, placement
.local  sums
    call    settle
    call    count_expanded
    blt     top, count_expanded.needed, bad_parameters

    seti    KEY, KEY_NONE
    li      may_check, 0
    seti    CHECKING, 1
    call    uov_place_matrices
    addi    oil_cells, oil_cells, 1
    li      sums, COMPARED_SUMS
    call    build_matrices
    call    whole_oil_to_cells
    zero_cells work, sums
    weigh_matrices 1
    call    settle
    seti    CHECKING, 0
    call    build_matrices
    call    place_oil_and_checksum
    weigh_matrices 0
    shape   sums, 0
    steps   0, 1, 0
    fold_run work
    call    expect_zero_fold
    seti    KEY, KEY_SECRET
    halt    ERROR_NONE
.endproc
