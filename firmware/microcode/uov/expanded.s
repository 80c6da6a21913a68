; UOV's expanded secret keys: reading them and sending them.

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

.proc uov_send_streamed_secret
.in     ring, table_at
    call    uov_squeeze_oil
    call    send_seed_and_oil
    call    send_stream, left=p1_cells
    jump    make_s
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
