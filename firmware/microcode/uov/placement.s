; Where a secret key lies, and so which procedure of system.s signs with it.

; The cells that a secret key takes with its matrices, and with room for CHECK. Signing needs less.
.proc uov_count_expanded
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
    jump    place_in_memory
.endproc

.proc uov_store_p1
.in     p1_at
    fill    p1_at, 0, p1_cells
    ret
.endproc

.proc uov_choose_placement
.out    placement
.local  needed
    li      build_system, system_from_seed
    beqz    secret_compact, .expanded
    ret
.expanded:
    call    uov_count_expanded
    bge     top, needed, uov_place_matrices
    li      build_system, system_from_stream
    seti    KEY_STREAMS, 1
    ret
.endproc
