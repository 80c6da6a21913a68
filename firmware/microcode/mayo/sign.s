; Signing with MAYO.

; Makes the digest twice, or audits the host's.
.proc mayo_sign
.in     attempt, rerun, message_state
    bnez    message_state, .from_host
    call    absorb_and_save_message
    find_digest
    seti    CHECKING, 0
    pad
    move    scalars[signature], sponge, digest_bytes
    seti    CHECKING, 1
    call    restore_sponge
    pad
    move    scalars[digest], sponge, digest_bytes
    seti    TEST, 0
    move    test, scalars[signature], digest_bytes
    jump    mayo_sign_digested
.from_host:
    seti    AUDIT, 0
    call    read_digest
    seti    CHECKING, 1
    .fall_into mayo_sign_digested
.endproc

; The digest must cancel what is in `test`.
.proc mayo_sign_digested
.in     attempt, rerun
.out    attempt, rerun
.local  system, right, rows, x, rank, elements
    find_digest
    move    test, scalars[digest], digest_bytes
    call    expect_zero_fold
    seti    CHECKING, 0
    read_random MAYO_RANDOM
.run:
    addi    system, work, RESULT_CELLS
.attempt:
    call    sweep_rows
    set     ATTEMPTS, attempt, 1
    add     right, system, unknowns
    call    make_n
    call    make_system
    seti    OUTPUT, ITEM_SIGNATURE              ; these start while the array finishes
    li      x, SOLUTION
    call    oil_to_cells, first=0, count=o, left=v
    bnez    rerun, .test_equations
.solve:
    solve   x, system, unknowns
    .declassify the number of attempts is public
    get     rank, RANK
    bne     rank, m, .singular

    bne     unknowns, m, .wide
.solved:
    call    assemble_signature
    bnez    rerun, compare_and_release
    call    check_vectors
    beqz    check_vectors.differing, .withhold
    call    publish_fold
    call    prepare_rerun, random=MAYO_RANDOM
    jump    .run
.wide:
    call    add_free_values
    li      x, FREE
    jump    .solved
.singular:
    retry   .attempt, .withhold
.test_equations:
    call    test_equations, columns=unknowns
    jump    .solve
.endproc

; The w_i and r, from SHAKE256(digest, salt, seed, counter). The first attempt finds the host's
; randomness in the salt's place, and hashes that to make the salt.
.proc mayo_draw_vinegar
.in     attempt
.local  counter, at
    addi    counter, seed_bytes, SEED
    bnez    attempt, .salted
    call    hash_from_digest, end=counter
    .declassify the salt is part of the signature
    move    scalars[salt], sponge, salt_bytes
.salted:
    move    scalars[counter], value[attempt], 1
    addi    hash_from_digest.end, counter, 1
    call    hash_from_digest
    li      at, VINEGAR
    shape   k, 0
    steps   v, 0, 0
    move.elements.records scalars[at], sponge, v
    move.elements scalars[FREE], sponge, unknowns
    ret
.endproc

; Adds the solution to r, a cell at a time.
.proc add_free_values
.local  from, to, left, addend
    li      from, SOLUTION
    li      to, FREE
    mov     left, unknowns
    addi    addend, work, 1
    shape   1, 1
.piece:
    move.elements cells[work], scalars[to], m
    move.elements cells[addend], scalars[from], m
    mac.acc work, addend, ONE
    move.elements scalars[to], cells[work], m
    add     from, from, m
    add     to, to, m
    sub     left, left, m
    blt     0, left, .piece
    ret
.endproc

; s_i = w_i + O x_i, then x_i. Leaves CHECKING on.
.proc assemble_signature
.in     x
.local  from, to, left, length, oil_piece, sums, oil_part
    shape   k, o
    li      from, VINEGAR
    mov     to, signature
    add     oil_part, signature, v
    mov     left, v
    mov     oil_piece, oil_cells
    addi    sums, work, RESULT_CELLS
.piece:
    min     length, left, m
    steps   1, v, 0
    move.elements.records cells[sums], scalars[from], length
    steps   1, 0, o
    mac.acc sums, oil_piece, x
    steps   n, o, 0                             ; the x_i, while that product is on its way
    move.records scalars[oil_part], scalars[x], o
    steps   n, 1, 0
    move.elements.records scalars[to], cells[sums], length
    add     oil_piece, oil_piece, o
    add     from, from, length
    add     to, to, length
    sub     left, left, length
    bnez    left, .piece
    seti    CHECKING, 1
    ret
.endproc

; No w_i may be zero. Counts the s_i that differ from their w_i: with none, s would give w away.
.proc check_vectors
.out    differing
.local  w, s, left, any, differs
    li      w, VINEGAR
    mov     s, signature
    mov     left, k
    li      differing, 0
.vector:
    seti    TEST, 0
    move.elements test, scalars[w], v
    .declassify 0 only after a fault, or by a chance of 2^-64 at most
    get     any, ANY
    beqz    any, zero_vinegar
    move.elements test, scalars[s], v
    .declassify 0 only after a fault, or if the signature's own x_i is zero
    get     differs, FOLD_ANY
    add     differing, differing, differs
    add     w, w, v
    add     s, s, n
    loop    left, .vector
    ret
.endproc
