; Takes a key on chip if it fits beside the working space, and chooses the procedure to use it.

; Decides where a secret key will lie.
.proc plan_secret_key
.out    placement
    li      oil_cells, 0
    mul     work, pieces, o
    jump    choose_placement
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
.out    evaluate_loaded, work
.local  needed
    call    configure
    li      key_loaded.kind, KEY_PUBLIC
    beqz    public_compact, .expanded

    verifier_cells needed
    add     needed, needed, p3_cells
    blt     top, needed, .streams
    li      evaluate_loaded, evaluate_from_seed
    mov     work, p3_cells
    open    ITEM_PUBLIC_KEY
    move    scalars[PUBLIC_SEED], input, PUBLIC_SEED_BYTES
    read_cells 0, p3_cells
    jump    .read

.expanded:
    add     work, p1_cells, p2_cells
    add     work, work, p3_cells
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

; The scalars with which a product only adds cells up.
.proc write_ones
.in     count
    shape   count, 0
    steps   1, 0, 0
    move.records scalars[ONES], value[1], 1
    ret
.endproc
