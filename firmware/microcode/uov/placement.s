; Where a secret key lies, and so which procedure of system.s signs with it.

; The cells that a secret key takes with its matrices, and with room for CHECK. Signing needs less.
.proc count_expanded
.out    needed
.local  oil_part
    verifier_cells needed
    add     needed, needed, p1_cells
    add     needed, needed, p2_cells
    mul     oil_part, pieces, o
    add     needed, needed, oil_part
    ret
.endproc

.proc uov_place_matrices
.out    placement
    li      build_system, system_from_memory
    add     oil_cells, p1_cells, p2_cells
    mul     work, pieces, o
    add     work, work, oil_cells
    addi    work, work, 1                       ; the checksum
    ret
.endproc

.proc uov_choose_placement
.out    placement
    li      build_system, system_from_seed
    beqz    secret_compact, .expanded
    ret
.expanded:
    call    count_expanded
    bge     top, count_expanded.needed, uov_place_matrices
    li      build_system, system_from_stream
    seti    KEY_STREAMS, 1
    ret
.endproc
