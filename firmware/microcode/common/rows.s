; Walks P1 and P2 row by row as AES makes them, so that neither is ever stored.
;
; Rows of P1 go through a ring of four slots, cell j of a row at place j of its slot. AES works two
; rows ahead of the array. The slots are used in the order 0, 1, 3, 2, so the addresses of two that
; are two rows apart always add up to `slot_sum`.
;
; These are macros because a call on every row would hold AES up. They use the procedure's `ring`
; and `row_end`, and where there is a table of `height` rows, stored by columns, its `table`: where
; row 0 would be.

.equ FILLS_AHEAD, 2 * 2         ; two rows, of at least two fills each

.shared oil_is_due              ; 1 while the sponge stands at the start of O
.shared height                  ; rows that the table has room for
.shared first_row               ; of those that `for_each_row` has just walked

.macro start_rows
.local row                      ; the one that the array works on
.local ahead                    ; the one that AES works on
.local p1_offset, p2_offset     ; where that starts in the AES stream
.local p2_row_bytes
    li      row, 0
    li      ahead, 0
    li      p1_offset, 0
    mul     p2_offset, p1_cells, cell_bytes
    mul     p2_row_bytes, o, cell_bytes
.endm

.macro fetch_p1_row
.local diagonal, p1_row_cells, p1_row_bytes
    add     diagonal, free_slot, ahead
    sub     p1_row_cells, v, ahead
    fill    diagonal, p1_offset, p1_row_cells
    mul     p1_row_bytes, p1_row_cells, cell_bytes
    add     p1_offset, p1_offset, p1_row_bytes
.endm

; The row of P2 follows that of P1 in the slot.
.macro fetch_whole_row
.local after_p1
    fetch_p1_row
    add     after_p1, free_slot, v
    fill    after_p1, p2_offset, o
.endm

; The row of P2 goes into the table, so d_step must be its height.
.macro fetch_row_to_table
.local p2_row
    fetch_p1_row
    add     p2_row, table, ahead
    fill.stepped p2_row, p2_offset, o
.endm

; Adds the row of P1 times O to the table, which so holds P1 O + P2.
.macro add_oil_product
.local terms, p1_row, table_row, oil_row
    sub     terms, v, row
    shape   o, terms
    add     p1_row, slot, row
    add     table_row, table, row
    add     oil_row, oil, row
    mac.acc table_row, p1_row, oil_row
.endm

; Runs the macro `action` on each row from `row` up to `row_end`, which is in `slot`. `fetch` queues
; two or three fills for row `ahead`, into `free_slot`, and `action` queues `macs` products.
; `meanwhile` runs before each action, with AES already at work. The last products are still
; queued when it ends.
.macro for_each_row, slot_cells, fetch, meanwhile, action, macs
.local slot, next_slot, free_slot, slot_sum, first_row
    mov     slot, ring
    add     next_slot, ring, \slot_cells
    add     slot_sum, next_slot, next_slot
    add     slot_sum, slot_sum, \slot_cells
    mov     first_row, row
    addi    row, row, -2                        ; the first two turns only fetch
    jump    @next_row
@no_more_to_fetch:
    wait_fill 0
    bge     row, first_row, @act
    jump    @acted
@next_row:
    sub     free_slot, slot_sum, slot
    bge     ahead, row_end, @no_more_to_fetch
    wait_mac \macs                              ; for the row that was in `free_slot`
    \fetch
    add     p2_offset, p2_offset, p2_row_bytes
    addi    ahead, ahead, 1
    blt     row, first_row, @acted
    \meanwhile
    wait_fill FILLS_AHEAD
@act:
    \action
@acted:
    mov     slot, next_slot
    mov     next_slot, free_slot
    addi    row, row, 1
    blt     row, row_end, @next_row
.endm

.macro nothing
.endm

; A `meanwhile` that hides the hashing of O behind the first rows. The procedure must also have
; `oil_detour`, out of the way of its loop.
.macro make_oil_if_due
    bnez    oil_is_due, .make_oil
.oil_made:
.endm

.macro oil_detour
.make_oil:
    call    squeeze_oil
    li      oil_is_due, 0
    steps   height, 0, v
    jump    .oil_made
.endm
