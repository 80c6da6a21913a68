; Verification. An `evaluate` routine multiplies each row of the public matrix by each of the k
; vectors in the signature buffer, into `rows`; the scheme then combines them and adds the target.
;
; Key memory from `work` on: four cells for results, k times n rows, the ring.

.reg local, evaluate, left, vector, product

check:
    expect_key KEY_SECRET
    beqz    may_check, out_of_sequence
    li      evaluate, evaluate_from_stream
    bnez    is_mayo, mayo_verify_digested
    call    link3, restore_sponge
    jump    verify_absorbed

verify:
    expect_key KEY_PUBLIC
    mov     evaluate, method
    bnez    is_mayo, mayo_verify
    absorb_message
verify_absorbed:
    open    ITEM_SIGNATURE
    addi    rows, work, 1
    move.elements scalars[signature], input, n
    move    sponge, input, salt_bytes
    close
    pad
    jal     link, evaluate, 0
    move    cells[work], sponge, cell_bytes
    shape   one, n
    wait_mac zero
    mac.acc work, rows, signature
accept_if_zero:
    seti    TEST, 0
    move    test, cells[work], cell_bytes
    get     t0, ANY
    bnez    t0, .invalid
    halt    ERROR_NONE
.invalid:
    halt    ERROR_INVALID_SIGNATURE

mayo_verify:
    call    link, digest_message
mayo_verify_digested:
    open    ITEM_SIGNATURE
    addi    rows, work, 4
    mul     t0, k, n
    move.elements scalars[signature], input, t0
    li      t0, SEED
    sub     t0, t0, salt_bytes
    move    scalars[t0], input, salt_bytes
    close
    jal     link, evaluate, 0
    call    link, whip_signature
    jump    accept_if_zero

evaluate_from_memory:
    shape   n, n
    steps   one, zero, one
    mac.shrink.packed rows, zero, signature
    ret     link

.macro place_ring
    mul     t4, k, n
    add     ring, rows, t4
.endm

evaluate_from_stream:
    place_ring
    zero_cells rows, t4
    open    ITEM_PUBLIC_KEY
    param   t0, zero, PARAM_PUBLIC_COMPACT
    beqz    t0, .expanded
    li      t0, PUBLIC_SEED_BYTES
    move    aes, input, t0
    call    link2, multiply_streamed_p3
    jump    evaluate_p1_and_p2
.expanded:
    call    link3, multiply_streamed_p1
    mov     t0, v
    mov     t1, o
    mov     t2, rows
    add     t3, signature, v
    li      t4, 0
    call    link3, multiply_streamed
    call    link2, multiply_streamed_p3
    ret     link

multiply_streamed_p3:
    mov     t0, o
    mov     t1, o
    add     t2, rows, v
    add     t3, signature, v
    li      t4, 1
    call    link3, multiply_streamed
    close
    ret     link2

.macro multiply_whole_row
    sub     t1, n, row
    shape   k, t1
    add     t0, slot, row
    add     t1, rows, row
    add     t2, signature, row
    mac     t1, t0, t2
.endm

evaluate_from_seed:
    li      t0, PUBLIC_SEED
    li      t1, PUBLIC_SEED_BYTES
    move    aes, scalars[t0], t1
    place_ring
    shape   o, o
    steps   one, zero, one
    add     product, rows, v
    add     vector, signature, v
    mov     left, k
.p3:
    mac.shrink.packed product, zero, vector
    add     product, product, n
    add     vector, vector, n
    loop    left, .p3
evaluate_p1_and_p2:
    start_rows
    li      oil_is_due, 0
    mov     row_end, v
    mov     slot_cells, n
    steps   n, zero, n
    for_each_row fetch_whole_row, multiply_whole_row, 1
    ret     link
