; Takes a key on chip if it fits beside the working space, and chooses the routine that will use it.

.reg local, at, length, left

.macro read_cells, first, count, step
    shape   \count, zero
    steps   \step, zero, zero
    move.records cells[\first], input, cell_bytes
.endm

; t0 = the cells that `evaluate_seeded` and `whip` need: k products of n rows, the ring, and results.
.macro verifier_cells
    addi    t0, k, 4
    mul     t0, t0, n
    addi    t0, t0, 4
    beqz    is_mayo, HERE + 2
    addi    t0, t0, 3 * 78
.endm

; An expanded secret key that stays is P1 as stored, S by columns, then O. oil_cells is 0 otherwise.
plan_secret_key:
    li      method, system_from_seed
    li      oil_cells, 0
    mul     work, pieces, o
    param   t0, zero, PARAM_SECRET_COMPACT
    bnez    t0, .done
    verifier_cells                              ; for CHECK; signing needs less
    add     t1, p1_cells, p2_cells
    add     t2, t1, work
    add     t0, t0, t2
    blt     top, t0, .streams
    li      method, system_from_memory
    mov     oil_cells, t1
    mov     work, t2
.done:
    ret     link
.streams:
    li      method, system_from_stream
    seti    KEY_STREAMS, 1
    ret     link

load_secret:
    call    link, configure
    call    link, plan_secret_key
    param   t0, zero, PARAM_SECRET_COMPACT
    beqz    t0, .expanded
    open    ITEM_SECRET_KEY
    call    link, read_seeds
    jump    secret_key_loaded
.expanded:
    beqz    oil_cells, secret_key_loaded
    call    link2, read_seed_and_oil
    read_cells zero, p1_cells, one
    mov     at, p1_cells
    mov     left, v
.row_of_s:
    read_cells at, o, v
    addi    at, at, 1
    loop    left, .row_of_s
    close

secret_key_loaded:
    beqz    oil_cells, .placed
    call    link3, all_oil_to_cells
.placed:
    call    link, prepare_whip
    seti    KEY, KEY_SECRET
    halt    ERROR_NONE

read_seed_and_oil:
    open    ITEM_SECRET_KEY
    li      t0, SEED
    move    scalars[t0], input, seed_bytes
    move.elements scalars[oil], input, p2_cells
    ret     link2

load_public:
    call    link, configure
    call    link, prepare_whip
    param   t0, zero, PARAM_PUBLIC_COMPACT
    beqz    t0, .expanded

    verifier_cells
    add     t0, t0, p3_cells
    blt     top, t0, .streams
    li      method, evaluate_from_seed
    mov     work, p3_cells
    open    ITEM_PUBLIC_KEY
    li      t0, PUBLIC_SEED
    li      t1, PUBLIC_SEED_BYTES
    move    scalars[t0], input, t1
    li      at, 0
    jump    .p3

; The three batches become one packed triangle of side n.
.expanded:
    add     work, p1_cells, p2_cells
    add     work, work, p3_cells
    add     t0, work, n
    bge     t0, top, .streams
    li      method, evaluate_from_memory
    open    ITEM_PUBLIC_KEY
    li      at, 0
    mov     length, v
.row_of_p1:
    read_cells at, length, one
    add     at, at, length
    add     at, at, o
    loop    length, .row_of_p1
    li      at, 0
    mov     length, v
.row_of_p2:
    add     at, at, length
    read_cells at, o, one
    add     at, at, o
    loop    length, .row_of_p2
.p3:
    read_cells at, p3_cells, one
    close
    jump    .loaded

.streams:
    li      method, evaluate_from_stream
    li      work, 0
    seti    KEY_STREAMS, 1
.loaded:
    seti    KEY, KEY_PUBLIC
    halt    ERROR_NONE
