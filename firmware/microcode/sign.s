; Signing with UOV. The message is absorbed once; the target and every attempt start from the saved
; state. `method` builds the linear system from the key in whatever form it has.
;
; Key memory from `work` on: the system's m columns and right-hand side, w in pieces, v rows.

.equ MAX_ATTEMPTS, 256

.macro right_side, cell
    add     \cell, work, m
.endm

sign:
    expect_key KEY_SECRET
    li      may_check, 0
    li      attempt, 0
    bnez    is_mayo, mayo_sign
    open    ITEM_RANDOM
    li      t0, UOV_SALT
    move    scalars[t0], input, salt_bytes
    close
    absorb_message
    get     t0, SPONGE
    shri    t1, t0, 8
    li      t2, SAVED_POSITION                  ; which is also its length
    move    scalars[t2], value[t0], t2
    beqz    t1, try_to_sign
    li      t2, SAVED_STATE
    move    scalars[t2], state, t1

try_to_sign:
    set     ATTEMPTS, attempt, 1
    jal     link, method, 0
    addi    t4, n, SIGNATURE                    ; x
    solve   t4, work, m
    get     t0, RANK
    bne     t0, m, try_again

    right_side t0
    addi    t0, t0, 1
    shape   pieces, m
    steps   one, m, zero
    mac.acc t0, oil_cells, t4                   ; w + O x
    steps   m, one, zero
    move.elements.records scalars[signature], cells[t0], m

    move.elements test, scalars[signature], v   ; w is there already, so equal vectors cancel
    get     t0, FOLD_ANY
    beqz    t0, fault

    seti    OUTPUT, ITEM_SIGNATURE
    move.elements output, scalars[signature], v
    move.elements output, scalars[t4], m
    li      t0, UOV_SALT
signed:
    move    output, scalars[t0], salt_bytes
    end
    li      may_check, 1
    halt    ERROR_NONE

try_again:
    addi    attempt, attempt, 1
    li      t0, MAX_ATTEMPTS
    bge     attempt, t0, .give_up
    beqz    is_mayo, try_to_sign
    jump    mayo_try_to_sign
.give_up:
    halt    ERROR_ATTEMPTS

restore_sponge:
    seti    TEST, 0
    li      t0, SAVED_POSITION
    move    test, scalars[t0], t0
    get     t0, FOLD
    clear
    shri    t1, t0, 8
    beqz    t1, .placed
    li      t2, SAVED_STATE
    move    state, scalars[t2], t1
.placed:
    set     POSITION, t0, 0
    ret     link3

; w, from a sponge that has just absorbed the message, goes to the signature buffer.
.macro draw_vinegar
    li      t0, UOV_COUNTER
    move    scalars[t0], value[attempt], one
    li      t0, UOV_SALT
    li      t1, UOV_COUNTER + 1 - UOV_SALT
    move    sponge, scalars[t0], t1
    pad
    add     rows, work, m
    add     rows, rows, pieces
    addi    rows, rows, 1
    move.elements scalars[signature], sponge, v
.endm

; Puts the target in the right-hand side and w after it, and leaves w in the `test` sink.
place_target_and_vinegar:
    call    link3, restore_sponge
    li      t0, UOV_SALT
    move    sponge, scalars[t0], salt_bytes
    pad
    seti    TEST, 0
    move.elements test, scalars[signature], v
    get     t0, ANY
    beqz    t0, fault
    right_side t0
    move    cells[t0], sponge, cell_bytes
    mov     t1, signature
    mov     t2, pieces
.piece:
    addi    t0, t0, 1
    move.elements cells[t0], scalars[t1], m
    add     t1, t1, m
    loop    t2, .piece
    ret     link2
