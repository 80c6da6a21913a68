; The first half of verification. An `evaluate` procedure multiplies each row of the public matrix
; by each of the k vectors in the signature buffer, into `rows`. The scheme then combines those and
; adds the target. The last products may still be queued when the procedure returns.

.shared evaluate                ; the procedure that this verification uses

.macro evaluate_public_map
    dispatch evaluate, evaluate_from_memory, evaluate_from_seed, evaluate_from_stream
.endm

; Ends the operation: the signature is valid if cell `work` is zero.
.proc give_verdict
.local  wrong
    seti    TEST, 0
    move    test, cells[work], cell_bytes
    get     wrong, ANY
    bnez    wrong, .invalid
    halt    ERROR_NONE
.invalid:
    halt    ERROR_INVALID_SIGNATURE
.endproc

.proc evaluate_from_memory
.in     rows
    shape   n, n
    steps   1, 0, 1
    set     ROUNDS, k, 0
    nest    n, 0, n
    mac.shrink.packed.nested rows, 0, signature
    ret
.endproc

.proc evaluate_from_seed
.in     rows
.local  ring, row_cells, product, vector, left
    move    aes, scalars[PUBLIC_SEED], PUBLIC_SEED_BYTES
    mul     row_cells, k, n
    add     ring, rows, row_cells
    shape   o, o
    steps   1, 0, 1
    add     product, rows, v
    add     vector, signature, v
    mov     left, k
.p3:
    mac.shrink.packed product, kept_p3, vector
    add     product, product, n
    add     vector, vector, n
    loop    left, .p3
    .fall_into evaluate_p1_and_p2
.endproc

.macro multiply_whole_row
.local terms, whole_row, product, vector
    sub     terms, n, row
    shape   k, terms
    add     whole_row, slot, row
    add     product, rows, row
    add     vector, signature, row
    mac     product, whole_row, vector
.endm

; The first v rows, from AES.
.proc evaluate_p1_and_p2
.in     rows, ring
.local  row_end
    start_rows
    mov     row_end, v
    steps   n, 0, n
    for_each_row n, fetch_whole_row, nothing, multiply_whole_row, 1
    ret
.endproc

; Adds to `product` and on: a matrix that comes from the host, times the k vectors at `vector`. It
; has `left` rows, the first of `length` cells. `slope` is 1 for a triangle and 0 for a rectangle.
.proc multiply_streamed
.in     ring, product, vector, left, length, slope
.row:
    read_cells ring, length
    shape   k, length
    steps   n, 0, n
    mac.acc product, ring, vector
    addi    product, product, 1
    sub     length, length, slope
    add     vector, vector, slope
    loop    left, .row
    ret
.endproc

.macro multiply_streamed_p1
    call    multiply_streamed, product=rows, vector=signature, left=v, length=v, slope=1
.endm

.proc evaluate_from_stream
.in     rows
.local  ring, row_cells
    mul     row_cells, k, n
    add     ring, rows, row_cells
    zero_cells rows, row_cells
    open    ITEM_PUBLIC_KEY
    bnez    public_compact, .compact
    multiply_streamed_p1
    add     multiply_streamed.vector, signature, v
    call    multiply_streamed, product=rows, left=v, length=o, slope=0
.p3:
    add     multiply_streamed.product, rows, v
    add     multiply_streamed.vector, signature, v
    call    multiply_streamed, left=o, length=o, slope=1
    bnez    public_compact, .expand
    close
    ret
.expand:
    close
    jump    evaluate_p1_and_p2
.compact:
    move    aes, input, PUBLIC_SEED_BYTES
    jump    .p3
.endproc
