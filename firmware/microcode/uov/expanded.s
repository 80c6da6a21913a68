; UOV's expanded keys: reading them, making S, and sending them.

.equ CHUNK_CELLS, 512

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

; Runs `action` on the cells of P1 and S in the order of the key's bytes: S arrives by rows, and is
; stored by columns.
.macro walk_expanded_secret, action
.local at, left
    \action 0, p1_cells, 1
    mov     at, p1_cells
    mov     left, v
.row_of_s:
    \action at, o, v
    addi    at, at, 1
    loop    left, .row_of_s
.endm

.proc read_expanded_secret
    call    read_seed_and_oil
    walk_expanded_secret read_cells
    close
    ret
.endproc

.macro fold_cells, first, count, step
    shape   \count, 0
    steps   0, \step, 0
    move.records.joined test, cells[\first], cell_bytes
.endm

.proc confirm_expanded_secret
    move    test, scalars[SEED], seed_bytes
    move.elements.joined test, scalars[oil], p2_cells
    walk_expanded_secret fold_cells
    jump    expect_zero_fold
.endproc

; An expanded public key lies as one packed triangle of side n. This runs `action` on each run of
; its cells, in the order of the key's bytes: P1, P2, P3.
.macro walk_expanded_public, action
.local at, length
    li      at, 0
    mov     length, v
.row_of_p1:
    \action at, length, 1
    add     at, at, length
    add     at, at, o
    loop    length, .row_of_p1
    li      at, 0
    mov     length, v
.row_of_p2:
    add     at, at, length
    \action at, o, 1
    add     at, at, o
    loop    length, .row_of_p2
    \action at, p3_cells, 1
.endm

.proc read_expanded_public
    open    ITEM_PUBLIC_KEY
    walk_expanded_public read_cells
    close
    ret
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

; S = (P1 + P1^T) O + P2, from AES and `oil`. If the key stays, the table is all of S. If not, each
; block is sent.
.proc make_s
.in     ring, table_at
.local  height, gap
    sub     fit_table.room, ring, table_at
    call    fit_table
    addi    gap, v, -1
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

; Sends a key that has stayed on chip.
.proc send_expanded_secret
.local  table_at, height, block_rows
    seti    OUTPUT, ITEM_SECRET_KEY
    call    send_seed_and_oil
    shape   p1_cells, 0
    steps   0, 1, 0
    move.records output, cells[0], cell_bytes
    call    send_table, table_at=p1_cells, height=v, block_rows=v
    end
    ret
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

; Sends the first `left` cells of the AES stream, making each chunk while the one before is sent.
.proc send_stream
.in     left
.local  offset, making, sending, chunk, count, bytes
    steps   0, 1, 0
    li      offset, 0
    li      making, 0
    li      chunk, CHUNK_CELLS
    min     count, left, chunk
    fill    making, offset, count
.chunk:
    shape   count, 0
    mov     sending, making
    mul     bytes, count, cell_bytes
    add     offset, offset, bytes
    sub     left, left, count
    sub     making, chunk, making
    wait_fill 0
    beqz    left, .send
    min     count, left, chunk
    fill    making, offset, count
.send:
    move.records output, cells[sending], cell_bytes
    bnez    left, .chunk
    ret
.endproc
