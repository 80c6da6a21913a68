; Key generation. What fits stays in key memory until EXPORT; the rest is sent as it is made.
;
; Key memory, from the bottom: P1 if it stays, a table of rows (in the end S), P3, the ring.

.reg local, stays, table_at, p3_at, p3_room, pass_start, pass_end, pass_cells, block_rows, p1_is_due
.reg r57, column, result, table_column, oil_column

.equ CHUNK_CELLS, 512

keygen:
    call    link, configure
    open    ITEM_SEED
    call    link, read_seeds
    call    link2, expand_seed
    call    link, plan_secret_key
    mov     stays, oil_cells
    mov     slot_cells, v
    add     t0, v, v
    add     t0, t0, t0
    sub     ring, top, t0

    seti    OUTPUT, ITEM_SECRET_KEY
    param   t0, zero, PARAM_SECRET_COMPACT
    bnez    t0, .compact_secret
    bnez    stays, .public
    call    link2, squeeze_oil
    call    link2, send_seed_and_oil
    mov     t0, p1_cells
    call    link2, send_stream
    li      table_at, 0
    call    link, make_s
    jump    .secret_sent
.compact_secret:
    li      t0, SEED
    move    output, scalars[t0], seed_bytes
    call    link3, draws_public_seed
    beqz    t0, .secret_sent
    move    output, scalars[t1], t2
.secret_sent:
    end

.public:
    seti    OUTPUT, ITEM_PUBLIC_KEY
    param   t0, zero, PARAM_PUBLIC_COMPACT
    bnez    t0, .compact_public
    add     t0, p1_cells, p2_cells
    call    link2, send_stream
    jump    .p3
.compact_public:
    li      t0, PUBLIC_SEED
    li      t1, PUBLIC_SEED_BYTES
    move    output, scalars[t0], t1
.p3:
    li      table_at, 0
    mov     p1_is_due, stays
    beqz    stays, .placed
    mov     table_at, p1_cells
.placed:
    call    link, make_p3
    beqz    stays, .done
    call    link, make_s
.done:
    seti    KEY, KEY_GENERATED
    halt    ERROR_NONE

export:
    expect_key KEY_GENERATED
    seti    KEY, KEY_NONE
    seti    OUTPUT, ITEM_PUBLIC_KEY
    beqz    kept_p3, .public_sent
    shape   p3_cells, zero
    steps   zero, one, zero
    move.records output, cells[kept_p3], cell_bytes
    end
.public_sent:
    beqz    oil_cells, secret_key_loaded
    seti    OUTPUT, ITEM_SECRET_KEY
    call    link2, send_seed_and_oil
    shape   p1_cells, zero
    steps   zero, one, zero
    move.records output, cells[zero], cell_bytes
    mov     table_at, p1_cells
    mov     height, v
    mov     block_rows, v
    call    link2, send_table
    end
    jump    secret_key_loaded

send_seed_and_oil:
    li      t0, SEED
    move    output, scalars[t0], seed_bytes
    move.elements output, scalars[oil], p2_cells
    ret     link2

send_table:
    shape   o, zero
    steps   zero, height, zero
    mov     t0, table_at
    mov     t1, block_rows
.row:
    move.records output, cells[t0], cell_bytes
    addi    t0, t0, 1
    loop    t1, .row
    ret     link2

; Sends the first t0 cells of the AES stream, making each chunk while the one before is sent.
send_stream:
    steps   zero, one, zero
    li      p1_offset, 0
    li      table, 0
    li      t4, CHUNK_CELLS
    min     t1, t0, t4
    fill    table, p1_offset, t1
.chunk:
    shape   t1, zero
    mov     t2, table
    mul     t3, t1, cell_bytes
    add     p1_offset, p1_offset, t3
    sub     t0, t0, t1
    sub     table, t4, table
    wait_fill zero
    beqz    t0, .send
    min     t1, t0, t4
    fill    table, p1_offset, t1
.send:
    move.records output, cells[t2], cell_bytes
    bnez    t0, .chunk
    ret     link2

; height = as many rows as t0 cells hold, up to v.
fit_table:
    mov     height, v
    bge     t0, p2_cells, .done
    li      height, 0
    li      t1, 128
.bit:
    add     t2, height, t1
    mul     t3, t2, o
    blt     t0, t3, .too_high
    mov     height, t2
.too_high:
    shri    t1, t1, 1
    bnez    t1, .bit
.done:
    ret     link2

.macro start_block
    sub     t0, v, row
    min     block_rows, t0, height
    add     row_end, row, block_rows
    sub     table, table_at, row
    steps   height, zero, v
.endm

; P3 = Upper(O^T (P1 O + P2)), in as many passes over its rows as key memory forces.
make_p3:
    li      t0, 8
    mul     t0, t0, o
    sub     t0, ring, t0
    sub     t0, t0, table_at                    ; all but eight rows of the table
    min     p3_room, p3_cells, t0
    sub     p3_at, ring, p3_room
    sub     t0, p3_at, table_at
    call    link2, fit_table
    li      pass_start, 0
    mov     pass_end, o
    mov     pass_cells, p3_cells
    beq     p3_room, p3_cells, .pass
.plan_pass:
    mov     pass_end, pass_start
    li      pass_cells, 0
.widen:
    sub     t0, o, pass_end
    add     t0, t0, pass_cells
    blt     p3_room, t0, .pass
    mov     pass_cells, t0
    addi    pass_end, pass_end, 1
    blt     pass_end, o, .widen
.pass:
    start_rows
.block:
    start_block
    for_each_row fetch_row_to_table, add_oil_product, 1
    beqz    p1_is_due, .fold
    fill    zero, zero, p1_cells                ; AES has nothing else to do just now
    li      p1_is_due, 0
.fold:
    call    link2, add_block_to_p3
    blt     row, v, .block

    mov     kept_p3, p3_at
    blt     p3_room, p3_cells, .send
    bge     p3_at, stays, .done                 ; S will not reach it
.send:
    li      kept_p3, 0
    shape   pass_cells, zero
    steps   zero, one, zero
    move.records output, cells[p3_at], cell_bytes
    mov     pass_start, pass_end
    blt     pass_start, o, .plan_pass
    end
.done:
    ret     link

.macro start_columns
    mov     column, pass_start
    mov     result, p3_at
    mul     table_column, column, height
    add     table_column, table_column, table_at
    mul     oil_column, column, v
    add     oil_column, oil_column, oil
    add     oil_column, oil_column, first_row
.endm

; With T the table, entry (a, b) of P3 gains O_a . T_b, and O_b . T_a unless a = b.
add_block_to_p3:
    start_columns
    steps   one, height, zero
.upper:
    sub     t0, o, column
    shape   t0, block_rows
    bnez    first_row, .add
    mac     result, table_column, oil_column
    jump    .next
.add:
    mac.acc result, table_column, oil_column
.next:
    add     result, result, t0
    add     table_column, table_column, height
    add     oil_column, oil_column, v
    addi    column, column, 1
    blt     column, pass_end, .upper

    start_columns
    steps   one, zero, v
    wait_mac zero
.lower:
    addi    column, column, 1
    addi    result, result, 1
    add     oil_column, oil_column, v
    sub     t0, o, column
    beqz    t0, .done
    shape   t0, block_rows
    mac.acc result, table_column, oil_column
    add     result, result, t0
    add     table_column, table_column, height
    blt     column, pass_end, .lower
.done:
    wait_mac zero
    ret     link2

; A row of P1 + P1^T is the column of P1 down to the diagonal, then the row, with 0 where they meet.
.macro fetch_symmetric_row
    mul     t1, ahead, cell_bytes
    addi    t2, ahead, 1
    fill.column t0, t1, t2
    fetch_row_to_table
.endm

.macro add_symmetric_product
    add     t1, slot, row
    move    cells[t1], value[zero], cell_bytes
    shape   o, v
    add     t1, table, row
    mac.acc t1, slot, oil
.endm

; S = (P1 + P1^T) O + P2. If it stays, the table is all of it.
make_s:
    sub     t0, ring, table_at
    call    link2, fit_table
    addi    t0, v, -1
    mul     t0, t0, cell_bytes
    set     GAP, t0, 0
    start_rows
.block:
    start_block
    for_each_row fetch_symmetric_row, add_symmetric_product, 1
    bnez    stays, .done
    call    link2, send_table
    blt     row, v, .block
.done:
    ret     link
