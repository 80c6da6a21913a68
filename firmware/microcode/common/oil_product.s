; S = (P1 + P1^T) O + P2, the matrix that an expanded or warm secret key has beside P1.

; A row of P1 + P1^T is the column of P1 down to the diagonal, then the row, with 0 where they meet.
.macro fetch_symmetric_row
.local column_offset, column_cells
    mul     column_offset, ahead, cell_bytes
    addi    column_cells, ahead, 1
    fill.column free_slot, column_offset, column_cells
    fetch_row_to_table
.endm

.macro add_symmetric_product
.local meeting, s_row
    add     meeting, slot, row
    move    cells[meeting], value[0], cell_bytes
    shape   o, v
    add     s_row, table, row
    mac.acc s_row, slot, oil
.endm

; S = (P1 + P1^T) O + P2, from AES and `oil`. If the key stays, the table is all of S. If not, each
; block is sent.
.proc make_s
.in     ring, table_at
.local  height, gap
    sub     fit_table.room, ring, table_at
    call    fit_table
    addi    gap, v, -1                          ; cells from P1(0, j) to P1(1, j)
    mul     gap, gap, cell_bytes
    set     GAP, gap, 0
    start_rows
.block:
    start_block
    for_each_row v, fetch_symmetric_row, nothing, add_symmetric_product, 1
    wait_mac 0
    bnez    oil_cells, .done
    call    send_table
    blt     row, v, .block
.done:
    ret
.endproc

; Sends rows of S.
.proc send_table
.in     table_at, height, block_rows
.local  at, left
    shape   o, 0
    steps   0, height, 0
    mov     at, table_at
    mov     left, block_rows
.row:
    .declassify the secret key goes to whoever supplied its seed
    move.records output, cells[at], cell_bytes
    addi    at, at, 1
    loop    left, .row
    ret
.endproc
