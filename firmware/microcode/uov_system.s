; Three ways to UOV's linear system L x = t + w^T P1 w, one for each place that the key can be.

.reg local, buffer, other_buffer, block_rows, next_rows, block_size, oil_done, at, vector, right

.equ P1_BLOCK,        8
.equ P1_BUFFER_CELLS, P1_BLOCK * COLUMN_PITCH

system_from_memory:
    beqz    attempt, .sponge_is_live
    call    link3, restore_sponge
.sponge_is_live:
    draw_vinegar
    shape   v, v
    steps   one, zero, one
    mac.shrink.packed rows, zero, signature     ; P1 w
    shape   m, v
    steps   one, v, zero
    mac     work, p1_cells, signature           ; w^T S
    call    link2, place_target_and_vinegar
    wait_mac one
add_quadratic_part:
    right_side right
    shape   one, v
    mac.acc right, rows, signature
    ret     link

system_from_stream:
    call    link2, read_seed_and_oil
    call    link3, all_oil_to_cells
    call    link2, start_system
    zero_cells work, m
    add     ring, rows, v
    call    link3, multiply_streamed_p1
    mov     vector, signature
    mov     block_rows, v
    steps   one, one, zero
    shape   m, one
.row_of_s:
    move.records cells[ring], input, cell_bytes
    mac.acc work, ring, vector
    addi    vector, vector, 1
    loop    block_rows, .row_of_s
    close
    jump    add_quadratic_part

start_system:
    call    link3, restore_sponge
    draw_vinegar
    zero_cells rows, v
    jump    place_target_and_vinegar

; Without S: with U = (P1 + P1^T) w, L is O^T U + w^T P2. Each cell is used as AES yields it, a block
; of rows at a time. O is hashed and copied in the gaps.
system_from_seed:
    call    link2, start_system
    call    link2, expand_seed
    right_side right
    call    link2, sweep_p1
    call    link2, sweep_p2
    ret     link

.macro start_sweep, rows_in_block, buffer_distance
    li      row, 0
    li      ahead, 0
    li      oil_done, 0
    mov     block_size, \rows_in_block
    add     other_buffer, rows, v
    add     buffer, other_buffer, \buffer_distance
.endm

; Makes the block that was fetched last the present one, and fetches the next with `routine`.
.macro next_block, routine
    mov     t0, buffer
    mov     buffer, other_buffer
    mov     other_buffer, t0
    mov     block_rows, next_rows
    call    link3, \routine
.endm

.macro count_next_rows
    sub     t0, v, ahead
    min     next_rows, t0, block_size
    mov     t1, next_rows
    beqz    t1, .fetched
.endm

; t0 = the next column of O to do, and t1 = how many, at most `quota`.
.macro claim_oil, quota, none_left
    mov     t0, oil_done
    sub     t2, o, t0
    min     t1, t2, \quota
    beqz    t1, \none_left
    add     oil_done, oil_done, t1
.endm

fetch_p1_block:
    count_next_rows
    add     at, other_buffer, ahead
.row:
    sub     t2, v, ahead
    fill    at, p1_offset, t2
    mul     t2, t2, cell_bytes
    add     p1_offset, p1_offset, t2
    addi    at, at, COLUMN_PITCH + 1
    addi    ahead, ahead, 1
    loop    t1, .row
.fetched:
    ret     link3

; Hashes up to t4 more columns of O.
squeeze_some_oil:
    claim_oil t4, .done
    mul     t0, t0, v
    add     t0, t0, oil
    mul     t1, t1, v
    move.elements scalars[t0], sponge, t1
.done:
    ret     link3

; `rows` becomes U. Before a block's own rows are added it holds P1^T w there, which gives w^T P1 w.
sweep_p1:
    li      t0, P1_BLOCK
    li      t1, MAX_VINEGAR
    start_sweep t0, t1
    li      p1_offset, 0
    call    link3, fetch_p1_block
.block:
    wait_mac zero
    next_block fetch_p1_block
    add     at, buffer, row
    add     vector, signature, row
    add     t4, rows, row
    sub     t3, v, row
    steps   one, one, zero
    shape   block_rows, one
    wait_fill next_rows
    mac.acc.column.grow t4, at, vector          ; columns that cross the diagonal
    sub     t0, t3, block_rows
    li      t2, 0
    beqz    t0, .columns_done
    shape   t0, block_rows
    add     t0, t4, block_rows
    add     t1, at, block_rows
    mac.acc.column t0, t1, vector               ; the columns to their right
    li      t2, 1
.columns_done:
    shape   one, block_rows
    wait_mac t2
    mac.acc right, t4, vector
    li      t0, COLUMN_PITCH + 1
    steps   one, t0, one
    shape   block_rows, t3
    mac.acc.shrink t4, at, vector               ; the rows
    mov     t4, block_size
    call    link3, squeeze_some_oil
    add     row, row, block_rows
    blt     row, v, .block
    ret     link2

fetch_p2_block:
    count_next_rows
    steps   block_size, zero, zero
    mov     at, other_buffer
    add     ahead, ahead, next_rows
.row:
    fill.stepped at, p2_offset, o
    add     p2_offset, p2_offset, p2_row_bytes
    addi    at, at, 1
    loop    t1, .row
.fetched:
    ret     link3

sweep_p2:
    mov     t4, o
    call    link3, squeeze_some_oil
    mov     p2_offset, p1_offset
    mul     p2_row_bytes, o, cell_bytes
    li      t0, 16
    mul     t1, t0, o
    li      t2, P1_BUFFER_CELLS // 2
    blt     t1, t2, .sized
    shri    t0, t0, 1
    shri    t1, t1, 1
.sized:
    start_sweep t0, t1
    wait_mac zero
    call    link3, fetch_p2_block
    shape   o, v
    steps   one, zero, v
    mac     work, rows, oil                     ; O^T U
.block:
    next_block fetch_p2_block
    shape   o, block_rows
    steps   one, block_size, zero
    add     vector, signature, row
    wait_fill next_rows
    wait_mac zero
    mac.acc work, buffer, vector
    add     row, row, block_rows
    mov     t4, block_size
    bnez    next_rows, .copy_oil
    mov     t4, o
.copy_oil:
    claim_oil t4, .copied
    call    link3, oil_to_cells
.copied:
    wait_mac zero
    blt     row, v, .block
    ret     link2
