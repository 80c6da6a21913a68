; Takes a key on chip if it fits beside the working space, and chooses the procedure to use it.

; The cells that a secret key takes with its matrices, and with room for CHECK. Signing needs less.
.proc count_expanded
.out    needed
.local  oil_part
    verifier_cells needed
    add     needed, needed, p1_cells
    add     needed, needed, p2_cells
    mul     oil_part, pieces, o
    add     needed, needed, oil_part
    ret
.endproc

.proc place_matrices
    sets_placement
    li      build_system, system_from_memory
    add     oil_cells, p1_cells, p2_cells
    mul     work, pieces, o
    add     work, work, oil_cells
    addi    work, work, 1                       ; the checksum
    ret
.endproc

; Decides where a secret key will lie. Only UOV has expanded keys.
.proc plan_secret_key
    sets_placement
    li      build_system, system_from_seed
    li      oil_cells, 0
    mul     work, pieces, o
    beqz    secret_compact, .expanded
    ret
.expanded:
    call    count_expanded
    bge     top, count_expanded.needed, place_matrices
    li      build_system, system_from_stream
    seti    KEY_STREAMS, 1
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
    beqz    oil_cells, secret_key_loaded
    call    read_expanded_secret
    call    place_oil_and_checksum
    call    confirm_expanded_secret
    jump    secret_key_loaded
.endproc

.proc secret_key_loaded
    seti    CHECKING, 1
    call    hash_seeds_for_tag
    move    scalars[hash_seeds_for_tag.tag], sponge, hash_seeds_for_tag.tag_bytes
    li      key_loaded.kind, KEY_SECRET
    jump    key_loaded
.endproc

.proc load_public
.out    evaluate_loaded, work
.local  needed
    call    configure
    beqz    public_compact, .expanded

    verifier_cells needed
    add     needed, needed, p3_cells
    blt     top, needed, .streams
    li      evaluate_loaded, evaluate_from_seed
    mov     work, p3_cells
    open    ITEM_PUBLIC_KEY
    move    scalars[PUBLIC_SEED], input, PUBLIC_SEED_BYTES
    read_cells 0, p3_cells, 1
    close
    jump    .loaded

.expanded:
    add     work, p1_cells, p2_cells
    add     work, work, p3_cells
    add     needed, work, n
    bge     needed, top, .streams
    li      evaluate_loaded, evaluate_from_memory
    call    read_expanded_public
    jump    .loaded

.streams:
    li      evaluate_loaded, evaluate_from_stream
    li      work, 0
    seti    KEY_STREAMS, 1
.loaded:
    li      key_loaded.kind, KEY_PUBLIC
    jump    key_loaded
.endproc

; Ends an operation that has loaded a key.
.proc key_loaded
.in     kind
    beqz    is_mayo, .ready
    call    write_ones, count=MAX_PAIRS
.ready:
    set     KEY, kind, 0
    halt    ERROR_NONE
.endproc

; The scalars with which a product only adds cells up.
.proc write_ones
.in     count
.local  at
    li      at, ONES
    shape   count, 0
    steps   1, 0, 0
    move.records scalars[at], value[1], 1
    ret
.endproc
