; What every scheme asks of the parameter words. Every word that the program ever reads is checked.

.macro at_most, value, high
    blt     \high, \value, bad_parameters
.endm

.macro within, value, low, high
    blt     \value, \low, bad_parameters
    at_most \value, \high
.endm

.macro exactly, value, wanted
    bne     \value, \wanted, bad_parameters
.endm

.macro either, value, first, second
    beq     \value, \first, @allowed
    exactly \value, \second
@allowed:
.endm

; Each scheme calls this itself, so that a `scan_pairs` can run meanwhile.
.proc count_cells
.out    p1_cells, p2_cells, p3_cells, pieces
.local  left
    triangle p1_cells, v
    triangle p3_cells, o
    mul     p2_cells, v, o
    li      pieces, 0
    mov     left, v
.count_pieces:
    addi    pieces, pieces, 1
    sub     left, left, m
    blt     0, left, .count_pieces
    ret
.endproc

; Sets every register and constant that goes with a secret key again, in case one has flipped since
; the key was loaded: it would spoil both runs of a signature alike.
.proc settle
.out    configuration, placement
    li      unsettled, 1
    call    read_parameters
    call    write_constants
    beqz    oil_cells, .from_seed
    call    place_matrices
    jump    .settled
.from_seed:
    call    plan_secret_key
.settled:
    li      unsettled, 0
    ret
.endproc

.proc configure
.out    may_check, configuration
    seti    KEY, KEY_NONE
    seti    KEY_STREAMS, 0
    li      may_check, 0
    li      unsettled, 0
    .fall_into read_parameters
.endproc

; Refuses what this build cannot run.
.proc read_parameters
.out    configuration
.local  version, aes_rounds, field_bits, nibbles, odd, widest
    li      one, 1
    li      signature, SIGNATURE
    move    scalars[ONE], value[1], 1

    param   scheme, 0, PARAM_SCHEME
    param   version, 0, PARAM_VERSION
    param   n, 0, PARAM_N
    param   m, 0, PARAM_M
    param   o, 0, PARAM_O
    param   k, 0, PARAM_K
    param   public_compact, 0, PARAM_PUBLIC_COMPACT
    param   secret_compact, 0, PARAM_SECRET_COMPACT
    param   seed_bytes, 0, PARAM_SEED_BYTES
    param   salt_bytes, 0, PARAM_SALT_BYTES
    sub     v, n, o
    li      salt, SEED
    sub     salt, salt, salt_bytes
    at_most scheme, SCHEME_COLUMNS - 1
    beqz    version, bad_parameters
    at_most version, 3
    within  m, 8, MAX_COLUMNS
    within  v, 16, MAX_VINEGAR

    param   aes_rounds, 0, PARAM_AES_ROUNDS
    either  aes_rounds, 4, 10
    shri    aes_rounds, aes_rounds, 2
    set     FOUR_ROUNDS, aes_rounds, 0          ; the low bit of 4 / 4, or of 10 / 4

    param   field_bits, 0, PARAM_FIELD_BITS
    either  field_bits, 4, 8
    shri    nibbles, field_bits, 2              ; likewise, of 4 / 4 or 8 / 4
    andi    nibbles, nibbles, 1
    set     NIBBLES, nibbles, 0
    set     WIDTH, m, 0
    mov     cell_bytes, m
    beqz    nibbles, .sized
    shri    cell_bytes, m, 1
    andi    odd, m, 1
    bnez    odd, bad_parameters
.sized:
    get     widest, LANES
    add     widest, widest, widest
    blt     widest, cell_bytes, bad_parameters
    get     top, CELLS
    blt     top, MIN_CELLS, bad_parameters

    li      drawn_bytes, 0
    jump    configure_scheme
.endproc
