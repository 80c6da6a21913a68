; UOV's expanded secret keys: reading them, making S, and sending them.

; O, from the sponge to `oil`. It is drawn by columns.
.proc uov_squeeze_oil
    move.elements scalars[oil], sponge, p2_cells
    ret
.endproc

; Opens the secret key, and reads as far as P1.
.proc read_seed_and_oil
    open    ITEM_SECRET_KEY
    move    scalars[SEED], input, seed_bytes
    move.elements scalars[oil], input, p2_cells
    ret
.endproc

; Runs `action` on each run of the cells of P1 and S, in the order of the key's bytes. S arrives by
; rows and is stored by columns, so the cells of a row are v apart.
.macro walk_expanded_secret, action
.local at, left
    shape   p1_cells, 0
    steps   1, 1, 0
    \action 0
    shape   o, 0
    steps   v, v, 0
    mov     at, p1_cells
    mov     left, v
@row_of_s:
    \action at
    addi    at, at, 1
    loop    left, @row_of_s
.endm

.macro fold_run, first
    move.records.joined test, cells[\first], cell_bytes
.endm

; Reads the key, and then reads it back against the audit.
.proc uov_load_expanded
    call    read_seed_and_oil
    walk_expanded_secret read_run
    close
    call    place_oil_and_checksum
    move    test, scalars[SEED], seed_bytes
    move.elements.joined test, scalars[oil], p2_cells
    walk_expanded_secret fold_run
    call    expect_zero_fold
    jump    secret_key_loaded
.endproc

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

.proc uov_send_streamed_secret
.in     ring, table_at
    call    uov_squeeze_oil
    call    send_seed_and_oil
    call    send_stream, left=p1_cells
    .fall_into uov_make_s
.endproc

; S = (P1 + P1^T) O + P2, from AES and `oil`. If the key stays, the table is all of S. If not, each
; block is sent.
.proc uov_make_s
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

.proc uov_export_expanded
.local  table_at, height, block_rows
    call    place_oil_and_checksum
    seti    CHECKING, 0
    seti    OUTPUT, ITEM_SECRET_KEY
    call    send_seed_and_oil
    shape   p1_cells, 0
    steps   0, 1, 0
    move.records output, cells[0], cell_bytes
    call    send_table, table_at=p1_cells, height=v, block_rows=v
    end
    jump    secret_key_loaded
.endproc

.proc send_seed_and_oil
    .declassify the secret key goes to whoever supplied its seed
    move    output, scalars[SEED], seed_bytes
    .declassify the secret key goes to whoever supplied its seed
    move.elements output, scalars[oil], p2_cells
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
