; What comes from the secret seed: the public seed, and O.

.equ MAYO_OIL_BY_ROWS, MAYO_SCRATCH

; Reads the open item: the seed, and in the paper's version the public seed after it.
read_seeds:
    li      t0, SEED
    move    scalars[t0], input, seed_bytes
    call    link3, draws_public_seed
    beqz    t0, .done
    move    scalars[t1], input, t2
.done:
    close
    ret     link

; t0 = 1 if the public seed is not derived. t1 and t2 = its address and length.
draws_public_seed:
    li      t1, PUBLIC_SEED
    li      t2, PUBLIC_SEED_BYTES
    param   t0, zero, PARAM_VERSION
    add     t0, t0, is_mayo
    beq     t0, one, .done                      ; PAPER_VERSION, of UOV
    li      t0, 0
.done:
    ret     link3

; Keys AES with the public seed, and leaves the sponge at the start of O.
expand_seed:
    clear
    li      t0, SEED
    move    sponge, scalars[t0], seed_bytes
    pad
    call    link3, draws_public_seed
    bnez    t0, .drawn
    move    scalars[t1], sponge, t2
.drawn:
    move    aes, scalars[t1], t2
    li      oil_is_due, 1
    ret     link2

squeeze_oil:
    li      oil_is_due, 0
    bnez    is_mayo, .transpose
    move.elements scalars[oil], sponge, p2_cells
    ret     link2
.transpose:
    li      t0, MAYO_OIL_BY_ROWS
    move.elements scalars[t0], sponge, p2_cells
    shape   v, zero
    steps   one, o, zero
    mov     t1, oil
    mov     t2, o
.column:
    move.records scalars[t1], scalars[t0], one
    addi    t0, t0, 1
    add     t1, t1, v
    loop    t2, .column
    ret     link2

; Copies O to key memory, where the array can multiply it by x.
all_oil_to_cells:
    li      t0, 0
    mov     t1, o
; The same for t1 columns from column t0 on.
oil_to_cells:
    shape   t1, zero
    steps   one, v, zero
    mul     t1, t0, v
    add     t1, t1, oil
    add     t0, t0, oil_cells
    mov     t2, v
.piece:
    min     t3, t2, m
    move.elements.records cells[t0], scalars[t1], t3
    add     t0, t0, o
    add     t1, t1, m
    sub     t2, t2, m
    blt     zero, t2, .piece
    ret     link3
