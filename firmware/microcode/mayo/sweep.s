; MAYO's one pass over P1 and P2, which makes P1 O + P2, and P1 w_i for each i.
;
; It goes a block of rows at a time, so that two instructions keep the array busy for long: long
; enough to hash the vinegar behind the first. Blocks of P1 alternate between the halves of the
; ring, v cells to a row and each cell at its column's place. P2 goes straight into the table.

.equ MOST_BLOCK_ROWS, QUEUE_DEPTH // 2          ; two fills a row; the ring always has room for 2
.equ MOST_BLOCK_CELLS, 700                      ; the array waits for the whole first block

; Queues the rows of P1 from `row` up to `end`, into the `buffer` of their block.
.proc fetch_p1_rows
.in     row, end, buffer, offset
.out    row, offset
.local  diagonal, cells, bytes, step
    add     diagonal, buffer, row
    addi    step, v, 1
    sub     cells, v, row
    mul     bytes, cells, cell_bytes
    bge     row, end, .done
.row:
    fill    diagonal, offset, cells
    add     offset, offset, bytes
    sub     bytes, bytes, cell_bytes
    addi    cells, cells, -1
    add     diagonal, diagonal, step
    addi    row, row, 1
    blt     row, end, .row
.done:
    ret
.endproc

; Queues `count` rows of P2, into the table from `at` on.
.proc fetch_p2_rows
.in     at, count, offset, row_bytes
.out    at, offset
    steps   v, 0, 0
    beqz    count, .done
.row:
    fill.stepped at, offset, o
    add     offset, offset, row_bytes
    addi    at, at, 1
    loop    count, .row
.done:
    ret
.endproc

; Sets a `mac.shrink.nested` to take each row of the block times one vector a round.
.macro walk_block
.local diagonal_step
    addi    diagonal_step, v, 1
    shape   present_rows, terms
    steps   1, diagonal_step, 1
    nest    v, 0, v
.endm

; The table, in the system's place, becomes P1 O + P2, and `rows` P1 w_i for each i. The last
; products are still queued on return.
.proc sweep_rows
.in     system, attempt
.out    rows, vinegar_cells, ring, pitch
.local  after_rows, room, most, later_rows, block_size, half, row, present_rows, next_rows
.local  terms, corner, sums, scalars, pending
    hash_seed
    mov     pitch, v
    add     rows, system, p2_cells
    mul     after_rows, k, v
    add     after_rows, after_rows, rows
    lay_out_vinegar after_rows
    skew_ring system

    ; The block is the tallest power of two, up to MOST_BLOCK_ROWS, whose `half` of the ring fits.
    sub     room, top, ring
    addi    room, room, -1                      ; the signature's tag
    shri    room, room, 1
    li      block_size, 2 * MOST_BLOCK_ROWS
    li      most, MOST_BLOCK_CELLS
.halve:
    shri    block_size, block_size, 1
    mul     half, block_size, v
    blt     room, half, .halve
    blt     most, half, .halve

    mul     fetch_p2_rows.offset, p1_cells, cell_bytes
    mul     fetch_p2_rows.row_bytes, o, cell_bytes
    call    expand_hashed_seed
    call    fetch_p2_rows, at=system, count=block_size
    call    fetch_p1_rows, row=0, end=block_size, buffer=ring, offset=0
    call    mayo_squeeze_oil
    call    oil_to_cells, first=0, count=o, left=v
    li      row, 0
    mov     next_rows, block_size

.block:
    mov     present_rows, next_rows
    sub     terms, v, row
    sub     later_rows, terms, present_rows
    min     next_rows, later_rows, block_size
    li      pending, 0
    beqz    row, .fetched                       ; the array is waiting for the first block
    call    fetch_p2_rows, count=next_rows      ; these keep AES busy until the ring has room
    mov     pending, next_rows                  ; the only fills that this block does not need
.fetched:
    add     corner, fetch_p1_rows.buffer, row
    add     fetch_p1_rows.buffer, fetch_p1_rows.buffer, half
    add     fetch_p1_rows.end, fetch_p1_rows.end, next_rows

    ; Table(r, c) = P2(r, c) + row r of P1 . column c of O, for each row r of the block.
    walk_block
    set     ROUNDS, o, 0
    add     sums, system, row
    add     scalars, oil, row
    wait_fill pending
    mac.acc.shrink.nested sums, corner, scalars
    beqz    row, .draw
.drawn:
    ; `rows`_i(r) = row r of P1 . w_i.
    set     ROUNDS, k, 0
    add     sums, rows, row
    addi    scalars, row, VINEGAR
    mac.shrink.nested sums, corner, scalars
    add     row, row, present_rows
    sub     half, 0, half                       ; the way to the other half of the ring
    wait_mac 2                                  ; all but this block's two: the other half is free
    call    fetch_p1_rows
    blt     row, v, .block
    ret

.draw:
    call    fetch_p2_rows, count=next_rows
    call    fetch_p1_rows                       ; early; the call above then finds nothing to do
    call    hash_vinegar
    shape   k, 0
    steps   v, 0, 0
    move.elements.records scalars[VINEGAR], sponge, v
    move.elements scalars[FREE], sponge, unknowns
    walk_block
    jump    .drawn
.endproc
