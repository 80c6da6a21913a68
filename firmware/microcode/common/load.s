; Takes a key on chip if it fits beside the working space, and chooses the procedure to use it.

; Decides where a secret key will lie.
.proc plan_secret_key
.out    placement
    li      oil_cells, 0
    mul     work, pieces, o
    jump    choose_placement
.endproc

; A secret key whose matrices are in key memory.
.proc place_in_memory
.out    placement
    add     oil_cells, p1_cells, p2_cells
    mul     work, pieces, o
    add     work, work, oil_cells
    addi    work, work, 1                       ; the checksum
    ret
.endproc

.proc load_secret
    call    configure
    call    plan_secret_key
    seti    AUDIT, 0
    beqz    secret_compact, .expanded
    open    ITEM_SECRET_KEY
    call    read_seeds
    seti    CHECKING, 1
    call    confirm_seeds
    jump    secret_key_loaded
.expanded:
    beqz    oil_cells, secret_key_loaded        ; it streams
    jump    load_expanded_secret
.endproc

.proc load_public
.out    evaluate_loaded, work, kept_p3
.local  needed, room, below_p3
    call    configure
    li      key_loaded.kind, KEY_PUBLIC
    li      kept_p3, 0
    add     below_p3, p1_cells, p2_cells
    beqz    public_compact, .expanded

    verifier_cells needed
    add     needed, needed, p3_cells
    sub     room, top, needed
    blt     room, 0, .streams
    li      evaluate_loaded, evaluate_from_seed
    mov     work, p3_cells
    bge     below_p3, room, .placed             ; EXPAND could not fit P1, P2 and a checksum
    mov     kept_p3, below_p3
    add     work, work, below_p3
    addi    work, work, 1
.placed:
    open    ITEM_PUBLIC_KEY
    move    scalars[PUBLIC_SEED], input, PUBLIC_SEED_BYTES
    read_cells kept_p3, p3_cells
    jump    .read

.expanded:
    add     work, below_p3, p3_cells
    add     needed, work, n
    bge     needed, top, .streams
    li      evaluate_loaded, evaluate_from_memory
    open    ITEM_PUBLIC_KEY
    walk_expanded_public read_run
.read:
    close
    jump    key_loaded

.streams:
    li      evaluate_loaded, evaluate_from_stream
    li      work, 0
    seti    KEY_STREAMS, 1
    jump    key_loaded
.endproc

.proc secret_key_loaded
    seti    CHECKING, 1
    call    hash_seeds_for_tag
    move    scalars[hash_seeds_for_tag.tag], sponge, hash_seeds_for_tag.tag_bytes
    li      key_loaded.kind, KEY_SECRET
    .fall_into key_loaded
.endproc

; Ends an operation that has loaded a key.
.proc key_loaded
.in     kind
    call    write_constants
    set     KEY, kind, 0
    halt    ERROR_NONE
.endproc

; The scalars with which a product only adds cells up: `count` pairs of them.
.proc write_ones
.in     count
.local  two
    li      two, 2
    shape   count, 0
    steps   two, 0, 0
    move.records scalars[ONES], value[0x0101], two
    ret
.endproc
