; P1 of a warm MAYO key, and its products P1 w_i.
;
; A row of a triangle seldom fills the array's last slot. But signing needs only the quadratic form,
; in which entry (r, c) may as well stand at (c, r). So the triangle is folded into a band: some rows
; are cut short, and what they lose goes on at the ends of later rows, as if the variables were a
; ring. Then most rows are whole slots. There are four groups of rows, stored one after another:
;
;   rows                entries in each
;   `top_rows`          all their own: v, v - 1, ...
;   `short`             the first `short` of their own
;   `short` - 1         all their own, then those in their column that were cut: `long` in all
;   `long` - `short`    likewise: `long`, `long` - 1, ...
;
; With v = 80 that is 1, 32, 31 and 16 rows: 210 slots of 16 rows, where the triangle takes 240.

.equ LEAST_BAND_VINEGAR, 2 * MAX_BANKS - 1      ; with less, no row could be cut
.equ MOST_BAND_VINEGAR,  160                    ; with more, `pitch` could pass 255

; The ring has `short` + `long` - 1 variables, and the two are multiples of MAX_BANKS.
.macro measure_band
.local both, top_rows, short, side, top_cells
    addi    both, v, 1
    andi    top_rows, both, MAX_BANKS - 1
    sub     both, both, top_rows
    shri    short, both, 1
    andi    short, short, -MAX_BANKS
    sub     side, v, top_rows
    mul     top_cells, side, both
    shri    top_cells, top_cells, 1
    sub     top_cells, p1_cells, top_cells
.endm

; `weigh_key` takes its weights from O, which must have that many elements.
.proc mayo_count_warm_cells
.out    needed
.local  padding
    within  v, LEAST_BAND_VINEGAR, MOST_BAND_VINEGAR
    blt     p2_cells, WEIGHED_CELLS + COMPARED_SUMS, bad_parameters
    mayo_end needed                             ; S takes the table's room, and A has its own
    shri    padding, v, 1                       ; `short` is at most one more than that
    add     padding, padding, o
    addi    padding, padding, 1
    mul     padding, padding, k
    add     needed, needed, padding
    add     needed, needed, p1_cells
    addi    needed, needed, 2                   ; `right`, and the checksum
    ret
.endproc

.proc mayo_store_band
.in     p1_at
.local  at, offset, own, kept, bytes, row, column_offset, taken_over
    measure_band
    addi    bytes, side, -1
    mul     bytes, bytes, cell_bytes
    set     GAP, bytes, 0                       ; down a column, from the first row that is cut
    mov     at, p1_at
    li      offset, 0
    mov     own, v
.row:
    sub     row, side, own                      ; counted from that row
    sub     taken_over, row, short
    mov     kept, own
    blt     row, 0, .own
    bge     taken_over, 0, .own
    mov     kept, short
.own:
    fill    at, offset, kept
    add     at, at, kept
    mul     bytes, own, cell_bytes
    add     offset, offset, bytes
    blt     taken_over, 0, .next
    addi    taken_over, taken_over, 1
    lower   taken_over, short
    add     column_offset, top_cells, row
    mul     column_offset, column_offset, cell_bytes
    fill.column at, column_offset, taken_over
    add     at, at, taken_over
.next:
    loop    own, .row
    ret
.endproc

; Draws the w_i and r, and queues `rows` = P1 w_i as each comes. To close the ring, the variables of
; the rows that were cut are repeated after w_i.
.proc multiply_band
.in     system, attempt
.out    rows, vinegar_cells, ring, pitch
.local  long, long_rows, last_rows, long_cells, last_cells, left, w, window, repeated, products
    call    hash_vinegar
    measure_band                                ; all this while the sponge is busy
    sub     long, both, short
    addi    long_rows, short, -1
    sub     last_rows, long, short
    mul     long_cells, short, short
    add     long_cells, long_cells, top_cells
    add     pitch, v, short
    add     rows, system, unknowns
    addi    rows, rows, 1
    mov     products, rows
    li      w, VINEGAR
    mov     left, k
    steps   1, 0, 1
.vector:
    move.elements scalars[w], sponge, v
    add     window, w, top_rows
    beqz    top_rows, .short_rows
    shape   top_rows, v
    mac.shrink.packed products, 0, w
    add     products, products, top_rows
.short_rows:
    shape   short, short
    mac.packed products, top_cells, window
    add     repeated, w, v
    move    scalars[repeated], scalars[window], short
    add     products, products, short
    add     window, window, short
    shape   long_rows, long
    mac.packed products, long_cells, window
    add     products, products, long_rows
    beqz    last_rows, .next
    mul     last_cells, long_rows, long
    add     last_cells, last_cells, long_cells
    add     window, window, long_rows
    shape   last_rows, long
    mac.shrink.packed products, last_cells, window
    add     products, products, last_rows
.next:
    add     products, products, short
    add     w, w, pitch
    loop    left, .vector
    move.elements scalars[FREE], sponge, unknowns
    lay_out_vinegar products
    skew_ring rows                              ; for the linear term
    ret
.endproc
