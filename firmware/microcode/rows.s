; Walks P1 and P2 row by row as AES makes them, so that neither is ever stored.
;
; Rows of P1 go through a ring of four slots, cell j of a row at place j of its slot. AES works two
; rows ahead of the array. The slots are used in the order 0, 1, 3, 2, so the addresses of two that
; are two rows apart always add up to `slot_sum`.

.macro start_rows
    li      row, 0
    li      ahead, 0
    li      p1_offset, 0
    mul     p2_offset, p1_cells, cell_bytes
    mul     p2_row_bytes, o, cell_bytes
.endm

; t0 is the slot of row `ahead`.
.macro fetch_p1_row
    add     t1, t0, ahead
    sub     t2, v, ahead
    fill    t1, p1_offset, t2
    mul     t2, t2, cell_bytes
    add     p1_offset, p1_offset, t2
.endm

; The row of P2 follows that of P1 in the slot.
.macro fetch_whole_row
    fetch_p1_row
    add     t1, t0, v
    fill    t1, p2_offset, o
.endm

; The row of P2 goes into a table of `height` rows that is stored by columns, so d_step must be that
; height. `table` is where row 0 would be.
.macro fetch_row_to_table
    fetch_p1_row
    add     t1, table, ahead
    fill.stepped t1, p2_offset, o
.endm

; Adds the row of P1 times O to the table, which so holds P1 O + P2.
.macro add_oil_product
    sub     t1, v, row
    shape   o, t1
    add     t2, slot, row
    add     t3, table, row
    add     t4, oil, row
    mac.acc t3, t2, t4
.endm

; Runs the macro `action` on each row from `row` up to `row_end`, which is in `slot`. `fetch` queues
; two or three fills for row `ahead`, and `action` queues `macs` products. If O is due, it is made
; once AES has its first rows to work on. One use to a routine.
.macro for_each_row, fetch, action, macs
    mov     slot, ring
    add     next_slot, ring, slot_cells
    add     slot_sum, next_slot, next_slot
    add     slot_sum, slot_sum, slot_cells
    mov     first_row, row
    addi    row, row, -2
    jump    .next_row
.make_oil:
    call    link2, squeeze_oil
    steps   height, zero, v
    jump    .fetched
.no_more_to_fetch:
    wait_fill zero
    bge     row, first_row, .act
    jump    .acted
.next_row:
    bge     ahead, row_end, .no_more_to_fetch
    sub     t0, slot_sum, slot
    li      t1, \macs
    wait_mac t1
    \fetch
    add     p2_offset, p2_offset, p2_row_bytes
    addi    ahead, ahead, 1
    blt     row, first_row, .acted
    bnez    oil_is_due, .make_oil
.fetched:
    li      t0, 4
    wait_fill t0
.act:
    \action
.acted:
    sub     t0, slot_sum, slot
    mov     slot, next_slot
    mov     next_slot, t0
    addi    row, row, 1
    blt     row, row_end, .next_row
    wait_mac zero
.endm

; Multiplies a matrix that comes from the host by the k vectors at t3, and adds that to `rows` from
; t2 on. It has t0 rows, the first of t1 cells; t4 is 1 for a triangle and 0 for a rectangle.
multiply_streamed:
    shape   t1, zero
    steps   one, zero, zero
    move.records cells[ring], input, cell_bytes
    shape   k, t1
    steps   n, zero, n
    mac.acc t2, ring, t3
    addi    t2, t2, 1
    sub     t1, t1, t4
    add     t3, t3, t4
    loop    t0, multiply_streamed
    ret     link3

multiply_streamed_p1:
    mov     t0, v
    mov     t1, v
    mov     t2, rows
    mov     t3, signature
    li      t4, 1
    jump    multiply_streamed
