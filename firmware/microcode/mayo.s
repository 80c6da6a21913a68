; What MAYO adds to UOV: the whipping of k copies, and a wide system.
;
; Key memory from `work` on, when signing: four cells for results; the table P1 O + P2, and later the
; system in its place; k times v rows; the ring, and later in its place three lists of pair values,
; the linear term of round 3, and N.

.reg local, pairs, pair, i, j, vectors, span, list, lambda, lists, right, unknowns, columns, last_block
.reg r61, left, from, to

.equ MAX_PAIRS,  MAX_COPIES * (MAX_COPIES + 1) // 2
.equ VINEGAR,    MAYO_SCRATCH + 4096            ; the k vectors w, v apart
.equ FREE,       VINEGAR + 2560                 ; r
.equ SOLUTION,   FREE + 384
.equ EXPONENTS,  SOLUTION + 384                 ; by a block's first column: 1 + the power of z it lacks
.equ ZEROS,      EXPONENTS + MAX_COLUMNS
.equ ONES,       ZEROS + MAX_PAIRS

; Constants for `mac.horner`.
prepare_whip:
    beqz    is_mayo, .done
    param   t0, zero, PARAM_POLY_LOW
    set     POLY_LOW, t0, 0
    param   t0, zero, PARAM_POLY_HIGH
    set     POLY_HIGH, t0, 0
    li      t0, MAX_PAIRS
    li      t1, ZEROS
    move    scalars[t1], value[zero], t0
    li      t1, ONES
    shape   t0, zero
    steps   one, zero, zero
    move.records scalars[t1], value[one], one
.done:
    ret     link

; The digest, salt, seed and counter lie one after another. t0 = the digest's address, t1 = its length.
.macro find_digest
    param   t1, zero, PARAM_DIGEST_BYTES
    li      t0, SEED
    sub     t0, t0, salt_bytes
    sub     t0, t0, t1
.endm

digest_message:
    absorb_message
    pad
    find_digest
    move    scalars[t0], sponge, t1
    ret     link

; Hashes from the digest up to address t2.
hash_from_digest:
    find_digest
    sub     t1, t2, t0
    clear
    move    sponge, scalars[t0], t1
    pad
    ret     link3

; The target goes to `work`. Round 3 also has a linear term, and with it a third list.
hash_target:
    li      t2, SEED
    call    link3, hash_from_digest
    triangle pairs, k
    add     lambda, ring, pairs
    add     lambda, lambda, pairs
    add     lambda, lambda, pairs
    param   lists, zero, PARAM_VERSION
    move    cells[work], sponge, cell_bytes
    li      t0, 3
    beq     lists, t0, .linear_term
    li      lists, 2
    ret     link2
.linear_term:
    li      t0, 32
    move    aes, sponge, t0
    fill    lambda, zero, n
    ret     link2

; The pair whose exponent is `pair` - 1, each index times `scale`.
.macro read_pair, scale
    param   i, pair, PARAM_PAIRS - 1
    shri    j, i, 4
    andi    i, i, 15
    mul     i, i, \scale
    mul     j, j, \scale
.endm

whip_signature:
    call    link2, hash_target
    mov     vectors, signature
    mov     span, n
    mov     right, work
; right = target + sum over pairs of z^l u(i, j), for `vectors` of length `span` and their `rows`.
; The two halves of u and the linear term are listed apart, highest l first, and whipped apart.
whip:
    add     t0, ring, pairs
    add     t1, pairs, pairs
    zero_cells t0, t1
    shape   one, span
    mov     pair, pairs
    mov     list, ring
    addi    left, lists, -2
    wait_fill zero
.pair:
    read_pair span
    add     t0, rows, i
    add     t1, vectors, j
    mac     list, t0, t1
    add     t2, list, pairs
    beq     i, j, .halves_done
    add     t0, rows, j
    add     t3, vectors, i
    mac     t2, t0, t3
.halves_done:
    addi    list, list, 1
    blt     i, left, .linear_term               ; round 3, and i = 0
.next_pair:
    loop    pair, .pair

    shape   lists, pairs
    steps   one, pairs, zero
    addi    t0, work, 1
    li      t1, ONES
    wait_mac zero
    mac.horner t0, ring, t1
    addi    t0, lists, 1
    shape   one, t0
    wait_mac zero
    mac     right, work, t1
    ret     link
.linear_term:
    add     t2, t2, pairs
    mac     t2, lambda, t1
    jump    .next_pair

mayo_sign:
    call    link, digest_message
    open    ITEM_RANDOM
    li      t4, SEED
    add     t2, t4, seed_bytes
    sub     t4, t4, salt_bytes
    move    scalars[t4], input, salt_bytes
    close
    call    link3, hash_from_digest
    move    scalars[t4], sponge, salt_bytes

mayo_try_to_sign:
    set     ATTEMPTS, attempt, 1
    addi    t2, seed_bytes, SEED
    move    scalars[t2], value[attempt], one
    addi    t2, t2, 1
    call    link3, hash_from_digest
    li      vectors, VINEGAR
    mov     span, v
    mul     unknowns, k, o
    shape   k, zero
    steps   v, zero, zero
    move.elements.records scalars[vectors], sponge, v
    li      t0, FREE
    move.elements scalars[t0], sponge, unknowns
    call    link2, expand_seed

    call    link, sweep_rows
    call    link, make_n
    add     right, table, unknowns
    call    link, whip
    call    link, make_system
    shape   one, unknowns
    li      t0, FREE
    wait_mac zero
    mac.acc right, table, t0                    ; y + A r
    li      t0, SOLUTION
    solve   t0, table, unknowns
    get     t0, RANK
    bne     t0, m, try_again

    call    link, add_free_values
    call    link, assemble_signature
    call    link, check_vectors
    seti    OUTPUT, ITEM_SIGNATURE
    mul     t0, k, n
    move.elements output, scalars[signature], t0
    li      t0, SEED
    sub     t0, t0, salt_bytes
    jump    signed

.macro multiply_row_twice
    add_oil_product
    shape   k, t1
    add     t3, rows, row
    add     t4, vectors, row
    mac     t3, t2, t4
.endm

; The table becomes P1 O + P2, and `rows` P1 w for each w.
sweep_rows:
    addi    table, work, 4
    add     rows, table, p2_cells
    mul     ring, k, v
    add     ring, ring, rows
    mov     slot_cells, v
    mov     row_end, v
    mov     height, v
    start_rows
    steps   height, zero, v
    for_each_row fetch_row_to_table, multiply_row_twice, 2
    ret     link

; N_i = w_i^T (P1 O + P2) + (P1 w_i)^T O, which needs no column of P1. Round 3 adds G to N_0.
make_n:
    triangle t0, k
    add     columns, t0, t0
    add     columns, columns, t0
    add     columns, columns, ring
    add     columns, columns, n
    shape   o, v
    steps   one, v, zero
    mov     to, columns
    mov     from, vectors
    mov     left, k
.from_table:
    mac     to, table, from
    add     to, to, o
    add     from, from, v
    loop    left, .from_table
    call    link2, hash_target

    steps   one, zero, v
    mov     to, columns
    mov     from, rows
    mov     left, k
    addi    t0, k, -1
.from_rows:
    wait_mac t0
    mac.acc to, from, oil
    add     to, to, o
    add     from, from, v
    loop    left, .from_rows

    li      t1, 2
    beq     lists, t1, .done
    wait_fill zero
    wait_mac t0
    mac.acc columns, lambda, oil
    shape   o, one
    steps   one, one, zero
    add     t0, lambda, v
    wait_mac zero
    mac.acc columns, t0, zero                   ; times ONE
.done:
    ret     link

; Block i of the system is the sum over j of z^l(i, j) N_j, by Horner's rule from the highest l. A
; block is multiplied by z only when something is to be added to it.
make_system:
    zero_cells table, unknowns
    li      t0, EXPONENTS
    move    scalars[t0], value[zero], unknowns
    steps   one, one, zero
    mov     pair, pairs
    li      last_block, -1
    wait_mac zero
.pair:
    read_pair o
    call    link3, add_to_block
    beq     i, j, .next_pair
    mov     t0, i
    mov     i, j
    mov     j, t0
    call    link3, add_to_block
.next_pair:
    loop    pair, .pair

    li      i, 0
    li      t1, ZEROS
    wait_mac zero
.catch_up:
    addi    t4, i, EXPONENTS
    seti    TEST, 0
    move    test, scalars[t4], one
    get     t0, FOLD
    addi    t0, t0, -1
    shape   o, t0
    add     t2, table, i
    mac.acc.horner t2, zero, t1
    add     i, i, o
    blt     i, unknowns, .catch_up
    ret     link

; Block i = z^gap block i + N_j, where gap is how far l has fallen since the block's last turn.
add_to_block:
    addi    t4, i, EXPONENTS
    seti    TEST, 0
    move    test, scalars[t4], one
    get     t0, FOLD
    move    scalars[t4], value[pair], one
    sub     t0, t0, pair
    bge     zero, t0, .first_turn
.gap_known:
    shape   o, t0
    sub     t0, one, t0                         ; only the last term has a non-zero scalar
    add     t1, columns, j
    add     t1, t1, t0
    addi    t0, t0, ONES
    add     t2, table, i
    beq     i, last_block, .same_block
.apart:
    wait_mac one
    mac.acc.horner t2, t1, t0
    mov     last_block, i
    ret     link3
.first_turn:
    li      t0, 1
    jump    .gap_known
.same_block:
    wait_mac zero
    jump    .apart

; x = the solution + r, a cell at a time.
add_free_values:
    li      from, FREE
    li      to, SOLUTION
    mov     left, unknowns
    addi    t0, work, 1
    shape   one, one
.piece:
    move.elements cells[work], scalars[to], m
    move.elements cells[t0], scalars[from], m
    mac.acc work, t0, zero                      ; times ONE
    move.elements scalars[to], cells[work], m
    add     from, from, m
    add     to, to, m
    sub     left, left, m
    blt     zero, left, .piece
    ret     link

; s_i = w_i + O x_i, then x_i.
assemble_signature:
    call    link3, all_oil_to_cells
    li      t4, SOLUTION
    shape   k, o
    mov     from, vectors
    mov     to, signature
    mov     left, v
    mov     t0, oil_cells
.piece:
    min     t1, left, m
    steps   one, v, zero
    move.elements.records cells[table], scalars[from], t1
    steps   one, zero, o
    mac.acc table, t0, t4
    steps   n, one, zero
    move.elements.records scalars[to], cells[table], t1
    add     t0, t0, o
    add     from, from, t1
    add     to, to, t1
    sub     left, left, t1
    bnez    left, .piece
    steps   n, o, zero
    move.records scalars[to], scalars[t4], o
    ret     link

; No w may be zero, or equal to its part of the signature.
check_vectors:
    mov     from, vectors
    mov     to, signature
    mov     left, k
.vector:
    seti    TEST, 0
    move.elements test, scalars[from], v
    get     t0, ANY
    move.elements test, scalars[to], v
    get     t1, FOLD_ANY
    beqz    t0, fault
    beqz    t1, fault
    add     from, from, v
    add     to, to, n
    loop    left, .vector
    ret     link
