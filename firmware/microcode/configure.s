; Reads the parameters, refuses what the build cannot run, and forgets the loaded key.

.equ MAX_VINEGAR, (COLUMN_PITCH - 1) // 2       ; two blocks of P1 share the pitch
.equ MIN_CELLS,   4096
.equ MAX_COPIES,  12

.macro within, value, low, high
    li      t0, \low
    blt     \value, t0, bad_parameters
    li      t0, \high
    blt     t0, \value, bad_parameters
.endm

.macro either, value, first, second
    li      t0, \first
    beq     \value, t0, HERE + 3
    li      t0, \second
    bne     \value, t0, bad_parameters
.endm

.macro triangle, cells, side
    addi    \cells, \side, 1
    mul     \cells, \cells, \side
    shri    \cells, \cells, 1
.endm

bad_parameters:
    halt    ERROR_PARAMETERS

configure:
    seti    KEY, KEY_NONE
    seti    KEY_STREAMS, 0
    li      may_check, 0
    li      one, 1
    li      signature, SIGNATURE
    move    scalars[zero], value[one], one      ; ONE

    param   is_mayo, zero, PARAM_SCHEME
    param   n, zero, PARAM_N
    param   m, zero, PARAM_M
    param   o, zero, PARAM_O
    param   k, zero, PARAM_K
    param   seed_bytes, zero, PARAM_SEED_BYTES
    param   salt_bytes, zero, PARAM_SALT_BYTES
    param   t1, zero, PARAM_VERSION
    sub     v, n, o
    blt     one, is_mayo, bad_parameters
    within  t1, 1, 3
    within  m, 8, MAX_COLUMNS
    within  v, 16, MAX_VINEGAR

    param   t1, zero, PARAM_AES_ROUNDS
    either  t1, 4, 10
    shri    t1, t1, 2
    set     FOUR_ROUNDS, t1, 0                  ; the low bit of 1 or 2

    param   t4, zero, PARAM_FIELD_BITS
    either  t4, 4, 8
    shri    t4, t4, 2
    andi    t4, t4, 1                           ; 1 for GF(16)
    set     NIBBLES, t4, 0
    set     WIDTH, m, 0
    mov     cell_bytes, m
    beqz    t4, .sized
    shri    cell_bytes, m, 1
    andi    t0, m, 1
    bnez    t0, bad_parameters
.sized:
    get     t0, LANES
    add     t0, t0, t0
    blt     t0, cell_bytes, bad_parameters
    get     top, CELLS
    li      t0, MIN_CELLS
    blt     top, t0, bad_parameters

    triangle p1_cells, v
    triangle p3_cells, o
    mul     p2_cells, v, o
    li      pieces, 0
    mov     t0, v
.count_pieces:
    addi    pieces, pieces, 1
    sub     t0, t0, m
    blt     zero, t0, .count_pieces
    bnez    is_mayo, configure_mayo

    bne     o, m, bad_parameters
    bne     k, one, bad_parameters
    within  seed_bytes, 32, 32
    within  salt_bytes, 16, 16
    andi    t0, v, 1
    add     t0, t0, t4
    blt     one, t0, bad_parameters             ; an odd number of nibbles
    add     oil, n, m
    addi    oil, oil, SIGNATURE
    add     t1, oil, p2_cells
    within  t1, 0, SCALAR_BYTES - 1
    ret     link

configure_mayo:
    beqz    t4, bad_parameters
    within  k, 2, MAX_COPIES
    within  o, 2, 32
    within  seed_bytes, 16, 40
    within  salt_bytes, 16, 40
    param   t1, zero, PARAM_DIGEST_BYTES
    within  t1, 16, 64
    param   t1, zero, PARAM_PUBLIC_COMPACT
    beqz    t1, bad_parameters
    param   t1, zero, PARAM_SECRET_COMPACT
    beqz    t1, bad_parameters
    mul     t1, k, o
    blt     t1, m, bad_parameters
    within  t1, 0, MAX_COLUMNS
    mul     oil, k, n
    addi    oil, oil, SIGNATURE
    add     t1, k, o
    mul     t1, t1, v
    within  t1, 0, MIN_CELLS - 688              ; two tables, and room for `whip`
    ret     link
