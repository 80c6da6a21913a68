; Three ways to UOV's linear system L x = t + w^T P1 w, one for each place that the key can be.

.equ P1_BLOCK,        8
.equ P2_BLOCK,        16
.equ SHORT_ROW,       32        ; AES makes a block of shorter rows faster than the program takes it
.equ P1_BUFFER_CELLS, P1_BLOCK * COLUMN_PITCH

; Queues P1 and S times a vector, to v cells from `products` on and m from `columns` on.
.macro multiply_key, products, columns, vector
    shape   v, v
    steps   1, 0, 1
    mac.shrink.packed \products, 0, \vector
    shape   m, v
    steps   1, v, 0
    mac     \columns, p1_cells, \vector
.endm

.macro add_quadratic_part
    shape   1, v
    mac.acc right, rows, signature
.endm

; L = w^T S, with P1 and S in key memory.
.proc system_from_memory
.in     attempt, message_state
.out    message_state, vinegar_cells, rows
.local  right
    call    draw_vinegar
    multiply_key rows, work, signature
    call    place_target_and_vinegar
    wait_mac 1
    add_quadratic_part
    ret
.endproc

; The same, a row at a time as the host sends the key.
.proc system_from_stream
.in     attempt, message_state
.out    message_state, vinegar_cells, rows
.local  right, ring, vector, left
    call    read_seed_and_oil
    call    oil_to_cells, first=0, count=o, left=v
    call    draw_vinegar
    zero_cells rows, v
    call    place_target_and_vinegar
    zero_cells work, m
    add     ring, rows, v
    multiply_streamed_p1
    mov     vector, signature
    mov     left, v
    steps   1, 1, 0
    shape   m, 1
.row_of_s:
    move.records cells[ring], input, cell_bytes
    mac.acc work, ring, vector
    addi    vector, vector, 1
    loop    left, .row_of_s
    close
    add_quadratic_part
    ret
.endproc

; Without S: with U = (P1 + P1^T) w, L is O^T U + w^T P2. Each cell is used as AES yields it, a
; block of rows at a time. O is hashed and copied in the gaps.

.shared next_buffer             ; where AES puts the next block
.shared next_row, next_rows     ; the first row not yet asked for, and its block's rows
.shared stream_offset           ; that row's place in the AES stream
.shared block_size              ; rows in a whole block
.shared oil_done                ; columns of O that have been hashed, or copied

; AES sets the pace, so it starts first. That takes the sponge, which is then restored for w and t.
.proc system_from_seed
.in     attempt, message_state
.out    message_state, vinegar_cells, rows
.local  right, block_size, next_buffer, next_row, next_rows, stream_offset
    call    start_aes
    lay_out_system
    li      block_size, P1_BLOCK
    addi    next_buffer, v, MAX_BANKS - 1       ; a column's sum shares a bank with its first
    andi    next_buffer, next_buffer, -MAX_BANKS    ; cell, so it takes two cycles on 16 rows too
    add     next_buffer, next_buffer, rows
    li      next_row, 0
    li      stream_offset, 0
    call    fetch_p1_block
    raise   message_state, MESSAGE_SAVED        ; unless it is from the host
    call    draw_vinegar
    zero_cells rows, v
    call    place_target_and_vinegar
    rewind_to_oil
    call    sweep_p1
    jump    sweep_p2
.endproc

; Makes the block that was fetched last the present one, and fetches the next with `procedure`.
.macro next_block, procedure
.local spent_buffer, present_rows
    mov     spent_buffer, buffer
    mov     buffer, next_buffer
    mov     next_buffer, spent_buffer
    mov     present_rows, next_rows
    call    \procedure
.endm

.macro count_next_rows
.local left
    sub     left, v, next_row
    min     next_rows, left, block_size
    mov     left, next_rows
    beqz    left, .fetched
.endm

; Takes on the next `count` columns of O, from `first` on, and at most `quota`.
.macro claim_oil, first, count, quota, none_left
.local unclaimed
    mov     \first, oil_done
    sub     unclaimed, o, oil_done
    min     \count, unclaimed, \quota
    beqz    \count, \none_left
    add     oil_done, oil_done, \count
.endm

; Rows lie COLUMN_PITCH apart, each cell at its column's place.
.proc fetch_p1_block
.in     next_buffer, next_row, stream_offset, block_size
.out    next_row, next_rows, stream_offset
.local  at, cells, bytes
    count_next_rows
    add     at, next_buffer, next_row
    sub     cells, v, next_row
    mul     bytes, cells, cell_bytes
    add     next_row, next_row, next_rows
.row:
    fill    at, stream_offset, cells
    add     stream_offset, stream_offset, bytes
    addi    at, at, COLUMN_PITCH + 1
    sub     cells, cells, 1
    sub     bytes, bytes, cell_bytes
    loop    left, .row
.fetched:
    ret
.endproc

; Hashes up to `quota` more columns of O.
.proc squeeze_some_oil
.in     oil_done, quota
.out    oil_done
.local  column, columns, at, elements
    claim_oil column, columns, quota, .done
    mul     at, column, v
    add     at, at, oil
    mul     elements, columns, v
    move.elements scalars[at], sponge, elements
.done:
    ret
.endproc

; `rows` becomes U, and `right` gains w^T P1 w. For each block B of rows of P1, in this order:
;
;   U(c)   += the sum over r in B, r <= c, of P1(r, c) w(r)     for each column c from B on
;   right  += the sum over c in B of U(c) w(c)                  there U is now all of P1^T w
;   U(r)   += the sum over c >= r of P1(r, c) w(c)              for each r in B
;
; `corner` is the block's first cell on the diagonal, and `width` the columns from there on.
.proc sweep_p1
.in     rows, right, block_size, next_buffer, next_row, next_rows, stream_offset
.out    next_buffer, next_row, next_rows, stream_offset, oil_done
.local  row, buffer, corner, vector, sums, width, beyond, beyond_sums, beyond_cells
.local  pending, two, half, quota
    li      row, 0
    li      oil_done, 0
    addi    buffer, next_buffer, MAX_VINEGAR
.block:
    wait_mac 0
    next_block fetch_p1_block
    add     corner, buffer, row
    add     vector, signature, row
    add     sums, rows, row
    sub     width, v, row
    steps   1, 1, 0
    shape   present_rows, 1
    wait_fill next_rows
    mac.acc.column.grow sums, corner, vector    ; columns that cross the diagonal
    sub     beyond, width, present_rows
    li      pending, 0
    beqz    beyond, .columns_done

    ; The columns to their right yield a result every second cycle, and `fill` writes even and odd
    ; cells in turn. Taking every other column keeps the two on different write ports.
    li      two, 2
    steps   two, two, 0
    add     beyond_sums, sums, present_rows
    add     beyond_cells, corner, present_rows
    shri    half, beyond, 1
    sub     beyond, beyond, half
    shape   beyond, present_rows
    mac.acc.column beyond_sums, beyond_cells, vector
    li      pending, 1
    beqz    half, .columns_done
    addi    beyond_sums, beyond_sums, 1
    addi    beyond_cells, beyond_cells, 1
    shape   half, present_rows
    mac.acc.column beyond_sums, beyond_cells, vector
    li      pending, 2
.columns_done:
    shape   1, present_rows
    wait_mac pending                            ; for the columns that cross the diagonal
    mac.acc right, sums, vector
    steps   1, COLUMN_PITCH + 1, 1
    shape   present_rows, width
    mac.acc.shrink sums, corner, vector         ; the rows
    addi    quota, width, -SHORT_ROW            ; hash only for as long as AES has work
    blt     quota, 0, .hashed
    shri    quota, quota, 2                     ; a column of O for every 4 of P1 beyond that
    min     squeeze_some_oil.quota, quota, block_size
    call    squeeze_some_oil
.hashed:
    add     row, row, present_rows
    blt     row, v, .block
    ret
.endproc

; The block is stored by columns.
.proc fetch_p2_block
.in     next_buffer, next_row, stream_offset, block_size, row_bytes
.out    next_row, next_rows, stream_offset
.local  at
    count_next_rows
    steps   block_size, 0, 0
    mov     at, next_buffer
    add     next_row, next_row, next_rows
.row:
    fill.stepped at, stream_offset, o
    add     stream_offset, stream_offset, row_bytes
    addi    at, at, 1
    loop    left, .row
.fetched:
    ret
.endproc

; L = O^T U + w^T P2.
.proc sweep_p2
.in     rows, stream_offset, oil_done
.local  stream_offset, oil_done, block_size, block_cells, vector, quota
.local  row, next_row, next_rows, buffer, next_buffer
    mul     fetch_p2_block.row_bytes, o, cell_bytes
    li      block_size, P2_BLOCK
    mul     block_cells, block_size, o
    blt     block_cells, P1_BUFFER_CELLS // 2, .sized
    shri    block_size, block_size, 1
    shri    block_cells, block_cells, 1
.sized:
    li      row, 0
    li      next_row, 0
    add     next_buffer, rows, v
    add     buffer, next_buffer, block_cells
    wait_mac 0
    call    fetch_p2_block
    call    squeeze_some_oil, quota=o
    li      oil_done, 0
    shape   o, v
    steps   1, 0, v
    mac     work, rows, oil
.block:
    next_block fetch_p2_block
    shape   o, present_rows
    steps   1, block_size, 0
    add     vector, signature, row
    wait_fill next_rows
    wait_mac 0
    mac.acc work, buffer, vector
    add     row, row, present_rows
    mov     quota, block_size
    bnez    next_rows, .copy_oil
    mov     quota, o
.copy_oil:
    claim_oil oil_to_cells.first, oil_to_cells.count, quota, .copied
    call    oil_to_cells, left=v
.copied:
    wait_mac 0
    blt     row, v, .block
    ret
.endproc
