; What UOV asks of the parameter words. It never reads PAIRS, so a driver need not write them.

.equ PAPER_VERSION, 1

.proc uov_configure
.in     version, nibbles
.out    p1_cells, p2_cells, p3_cells, pieces, oil, list_cells, drawn_bytes
.local  unused, odd, oil_end
    bne     o, m, bad_parameters
    bne     k, 1, bad_parameters
    blt     1, public_compact, bad_parameters
    blt     1, secret_compact, bad_parameters
    exactly seed_bytes, SEED_BYTES
    exactly salt_bytes, UOV_SALT_BYTES
    param   unused, 0, PARAM_DIGEST_BYTES
    bnez    unused, bad_parameters
    param   unused, 0, PARAM_POLY_LOW
    bnez    unused, bad_parameters
    param   unused, 0, PARAM_POLY_HIGH
    bnez    unused, bad_parameters
    andi    odd, v, 1
    add     odd, odd, nibbles
    blt     1, odd, bad_parameters              ; an odd number of nibbles

    call    count_cells
    li      list_cells, 0
    add     oil, n, m
    addi    oil, oil, UOV_VECTORS
    add     oil_end, oil, p2_cells
    at_most oil_end, UOV_VECTORS_END - 1
    beq     version, PAPER_VERSION, .draws_public_seed
    ret
.draws_public_seed:
    li      drawn_bytes, PUBLIC_SEED_BYTES
    ret
.endproc
