; What MAYO asks of the parameter words.

.proc mayo_configure
.in     nibbles
.out    p1_cells, p2_cells, p3_cells, pieces, oil, pairs, unknowns, list_cells
.local  digest_bytes, coefficients, end, listed
    triangle pairs, k
    scan_pairs PARAM_PAIRS, k, pairs            ; as many distinct pairs as there are: each once
    beqz    nibbles, bad_parameters
    within  k, 2, MAX_COPIES
    within  o, 2, MAX_MAYO_OIL
    within  seed_bytes, 16, MAX_MAYO_SEED
    within  salt_bytes, 16, MAX_MAYO_SEED
    param   digest_bytes, 0, PARAM_DIGEST_BYTES
    within  digest_bytes, 16, MAX_DIGEST
    bne     public_compact, 1, bad_parameters
    bne     secret_compact, 1, bad_parameters
    param   coefficients, 0, PARAM_POLY_LOW
    set     POLY_LOW, coefficients, 0
    param   coefficients, 0, PARAM_POLY_HIGH
    at_most coefficients, 15
    set     POLY_HIGH, coefficients, 0
    mul     unknowns, k, o
    blt     unknowns, m, bad_parameters
    at_most unknowns, MAX_COLUMNS

    call    count_cells
    li      oil, MAYO_OIL
    at_most p2_cells, MAYO_OIL_BYTES
    add     list_cells, pairs, pairs
    mayo_end end
    blt     top, end, bad_parameters
    scanned listed
    beqz    listed, bad_parameters
    ret
.endproc

.proc mayo_write_constants
    li      write_ones.count, MAYO_ONES_BYTES // 2
    jump    write_ones
.endproc
