; Key generation. What fits stays in key memory until EXPORT; the rest is sent as it is made.

.equ BANKS, 8                   ; in most builds

.shared table_at                ; the first cell of the table of rows
.shared block_rows              ; how many of its rows are in use

.proc keygen
.local  oil_is_due, ring, table_at, ring_cells, half
    call    configure
    open    ITEM_SEED
    call    read_seeds
    hash_seed
    li      oil_is_due, 1
    call    plan_secret_key
    add     ring_cells, v, v
    add     ring_cells, ring_cells, ring_cells
    sub     ring, top, ring_cells
    li      table_at, 0
    shri    half, top, 1
    blt     half, p3_cells, .table_placed       ; a short table cannot spare a cell
    li      table_at, MAX_BANKS - 1             ; a bank below the ring: see `skew_ring`
.table_placed:
    call    expand_hashed_seed

    seti    OUTPUT, ITEM_SECRET_KEY
    bnez    secret_compact, .compact_secret
    bnez    oil_cells, .public                  ; it stays
    call    send_streamed_secret
    li      oil_is_due, 0
    jump    .secret_sent
.compact_secret:
    .declassify the secret key goes to whoever supplied its seed
    move    output, scalars[SEED], seed_bytes
    beqz    drawn_bytes, .secret_sent
    move    output, scalars[PUBLIC_SEED], drawn_bytes
.secret_sent:
    end

.public:
    seti    OUTPUT, ITEM_PUBLIC_KEY
    bnez    public_compact, .compact_public
    add     send_stream.left, p1_cells, p2_cells
    call    send_stream
    jump    .p3
.compact_public:
    move    output, scalars[PUBLIC_SEED], PUBLIC_SEED_BYTES
.p3:
    beqz    oil_cells, .placed
    mov     table_at, p1_cells
.placed:
    call    make_p3
    beqz    oil_cells, .done
    call    make_s
.done:
    seti    KEY, KEY_GENERATED
    halt    ERROR_NONE
.endproc

.proc export
    expect_key KEY_GENERATED
    seti    KEY, KEY_NONE
    seti    OUTPUT, ITEM_PUBLIC_KEY
    beqz    kept_p3, .public_sent
    shape   p3_cells, 0
    steps   0, 1, 0
    .declassify P3 is part of the public key
    move.records output, cells[kept_p3], cell_bytes
    end
.public_sent:
    beqz    oil_cells, secret_key_loaded
    jump    export_expanded_secret
.endproc

; The most rows, up to v, that a table of `room` cells holds. A tall one is cut to a multiple of
; BANKS, which keeps its columns in step with the ring.
.proc fit_table
.in     room
.out    height
.local  bit, trial, cells
    mov     height, v
    blt     room, p2_cells, .search
    ret
.search:
    li      height, 0
    li      bit, 128                            ; the highest of MAX_VINEGAR
.bit:
    add     trial, height, bit
    mul     cells, trial, o
    blt     room, cells, .too_high
    mov     height, trial
.too_high:
    shri    bit, bit, 1
    bnez    bit, .bit
    blt     height, 4 * BANKS, .cut
    andi    height, height, -BANKS
.cut:
    ret
.endproc

; Makes the table stand for the next rows, from `row` on.
.macro start_block
.local rows_left, block_rows, row_end, table
    sub     rows_left, v, row
    min     block_rows, rows_left, height
    add     row_end, row, block_rows
    sub     table, table_at, row
    steps   height, 0, v
.endm
