; P3 = Upper(O^T (P1 O + P2)), in as many passes over its rows as key memory forces.

.equ MIN_TABLE_ROWS, 8

.shared p3_at                   ; the first cell of this pass
.shared pass_start, pass_end    ; its rows of P3

; Leaves P3 at `kept_p3` if it fits in one pass, clear of a key that stays, and sends it if not.
; P1 of a key that stays is stored on the way.
.proc make_p3
.in     ring, table_at, oil_is_due
.out    kept_p3, oil_is_due
.local  height, p3_at, pass_start, pass_end, least_table, room, p3_room
.local  pass_cells, wider, p1_is_due
    mov     p1_is_due, oil_cells
    mul     least_table, MIN_TABLE_ROWS, o
    sub     room, ring, least_table
    sub     room, room, table_at
    min     p3_room, p3_cells, room
    sub     p3_at, ring, p3_room
    sub     fit_table.room, p3_at, table_at
    call    fit_table
    li      pass_start, 0
    mov     pass_end, o
    mov     pass_cells, p3_cells
    beq     p3_room, p3_cells, .pass
.plan_pass:
    ; Row a of P3 has o - a cells. The pass takes as many more rows as `p3_room` holds.
    mov     pass_end, pass_start
    li      pass_cells, 0
.widen:
    sub     wider, o, pass_end
    add     wider, wider, pass_cells
    blt     p3_room, wider, .pass
    mov     pass_cells, wider
    addi    pass_end, pass_end, 1
    blt     pass_end, o, .widen
.pass:
    start_rows
.block:
    start_block
    for_each_row v, fetch_row_to_table, make_oil_if_due, add_oil_product, 1
    wait_mac 0
    beqz    p1_is_due, .fold
    fill    0, 0, p1_cells                      ; AES has nothing else to do just now
    li      p1_is_due, 0
.fold:
    call    add_block_to_p3
    blt     row, v, .block

    mov     kept_p3, p3_at
    blt     p3_room, p3_cells, .send
    blt     p3_at, oil_cells, .send             ; the key's matrices will overwrite it
    ret
.send:
    li      kept_p3, 0
    shape   pass_cells, 0
    steps   0, 1, 0
    .declassify P3 is part of the public key
    move.records output, cells[p3_at], cell_bytes
    mov     pass_start, pass_end
    blt     pass_start, o, .plan_pass
    end
    ret
    oil_detour
.endproc

.macro start_columns
.local column, result, table_column, oil_column
    mov     column, pass_start
    mov     result, p3_at
    mul     table_column, column, height
    add     table_column, table_column, table_at
    mul     oil_column, column, v
    add     oil_column, oil_column, oil
    add     oil_column, oil_column, first_row
.endm

; With T the table, entry (a, b) of P3 gains O_a . T_b, and O_b . T_a unless a = b.
.proc add_block_to_p3
.in     table_at, height, first_row, block_rows, p3_at, pass_start, pass_end
.local  entries
    ; P3(a, b) += O_a . T_b for b >= a, where a is `column`. The first block starts the sum.
    start_columns
    steps   1, height, 0
.upper:
    sub     entries, o, column
    shape   entries, block_rows
    bnez    first_row, .add
    mac     result, table_column, oil_column
    jump    .next
.add:
    mac.acc result, table_column, oil_column
.next:
    add     result, result, entries
    add     table_column, table_column, height
    add     oil_column, oil_column, v
    addi    column, column, 1
    blt     column, pass_end, .upper

    ; P3(a, b) += O_b . T_a for b > a.
    start_columns
    steps   1, 0, v
    wait_mac 0
.lower:
    addi    column, column, 1
    addi    result, result, 1
    add     oil_column, oil_column, v
    sub     entries, o, column
    beqz    entries, .done
    shape   entries, block_rows
    mac.acc result, table_column, oil_column
    add     result, result, entries
    add     table_column, table_column, height
    blt     column, pass_end, .lower
.done:
    wait_mac 0
    ret
.endproc
