; A public key's bytes: the order of an expanded one, sending what AES makes, and the fingerprint.

.equ CHUNK_CELLS,       512
.equ FINGERPRINT_BYTES, 32

; An expanded key lies as one packed triangle of side n: each of its first v rows is a row of P1 and
; then one of P2. This runs `action` on each run of cells in the order of the key's bytes, which is
; all of P1, all of P2, then P3.
.macro walk_expanded_public, action
.local at, length
    steps   1, 1, 0
    li      at, 0
    mov     length, v
@row_of_p1:
    shape   length, 0
    \action at
    add     at, at, length
    add     at, at, o
    loop    length, @row_of_p1
    shape   o, 0
    li      at, 0
    mov     length, v
@row_of_p2:
    add     at, at, length
    \action at
    add     at, at, o
    loop    length, @row_of_p2
    shape   p3_cells, 0
    \action at
.endm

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
    sub     making, chunk, making               ; the other buffer: they start at 0 and `chunk`
    wait_fill 0
    beqz    left, .send
    min     count, left, chunk
    fill    making, offset, count
.send:
    move.records output, cells[sending], cell_bytes
    bnez    left, .chunk
    ret
.endproc

.macro absorb_run, first
    move.records sponge, cells[\first], cell_bytes
.endm

; SHAKE256 of the public key, from what the core really holds. A warm key is named by its compact
; form, which leaves out P1 and P2, so it has no fingerprint unless their checksum is right.
.proc fingerprint
.local  streaming, cold, damaged
    expect_key KEY_PUBLIC
    li      streaming, evaluate_from_stream
    beq     evaluate_loaded, streaming, out_of_sequence
    beqz    public_compact, .expanded
    li      cold, evaluate_from_seed
    beq     evaluate_loaded, cold, .compact
    call    test_checksum, cells=work
    get     damaged, ANY
    bnez    damaged, out_of_sequence
.compact:
    move    sponge, scalars[PUBLIC_SEED], PUBLIC_SEED_BYTES
    shape   p3_cells, 0
    steps   0, 1, 0
    absorb_run kept_p3
    jump    .absorbed
.expanded:
    walk_expanded_public absorb_run
.absorbed:
    pad
    seti    OUTPUT, ITEM_DIGEST
    move    output, sponge, FINGERPRINT_BYTES
    end
    halt    ERROR_NONE
.endproc
