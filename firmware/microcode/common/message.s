; The message that is to be signed. It arrives once and is needed again, so the sponge's state after
; it is saved, and audited as audit.s describes.

.equ SHAKE256_RATE, 136
.equ PIECE_BYTES,   8 * SHAKE256_RATE           ; whole blocks, and well within RECEIVED's range
.equ RECEIVED_MASK, 2047

.shared position, used          ; a sponge's position, and how many of its bytes may be non-zero

.macro find_state
    li      at, SAVED_STATE
    li      bytes, SAVED_STATE_BYTES
.endm

.macro save_position
.local status
    get     status, SPONGE
    move    scalars[SAVED_POSITION], value[status], SAVED_POSITION_BYTES
.endm

; Only the bytes that may be non-zero are moved.
.proc restore_sponge
.local  status, used
    seti    TEST, 0
    move    test, scalars[SAVED_POSITION], SAVED_POSITION_BYTES
    get     status, FOLD
    clear
    shri    used, status, 8                     ; the position is in the low byte
    beqz    used, .placed
    move    state, scalars[SAVED_STATE], used
.placed:
    set     POSITION, status, 0
    ret
.endproc

; Leaves the sponge after the message, and CHECKING on. Less than a block is its own saved state.
.proc absorb_and_save_message
.local  at, block, length, position, used
    seti    AUDIT, 0
    open    ITEM_MESSAGE
    li      at, SAVED_STATE
    li      block, SHAKE256_RATE
    move    scalars[at], piece, block
    get     length, RECEIVED
    bge     length, block, absorb_long_message
    close
    move_if_any sponge, scalars[at], length
    save_position
    seti    CHECKING, 1
    get     used, RECEIVED
    mov     position, used
    .fall_into confirm_state
.endproc

; Reads back the saved state, of which `used` bytes came through the port.
.proc confirm_state
.in     position, used
    move_if_any test, scalars[SAVED_STATE], used
    .fall_into confirm_position
.endproc

.proc confirm_position
.in     position, used
    move    test, scalars[SAVED_POSITION], SAVED_POSITION_BYTES
    move    test, value[position], 1
    move.joined test, value[used], 1
    jump    expect_zero_fold
.endproc

; Goes on from the first block, a piece at a time. Each piece waits in the signature buffer and is
; absorbed twice: once for a tag, and once for a state that must give the same tag once it is saved.
; The fold cannot see zeros that are added or lost, so the length is confirmed by a second count.
.proc absorb_long_message
.local  at, bytes, done, absorbed, most, length, position, used
    seti    CHECKING, 1
    move    scalars[SAVED_STATE + SHAKE256_RATE], value[0], SAVED_STATE_BYTES - SHAKE256_RATE
    find_state
    move    test, scalars[at], bytes
    li      done, SHAKE256_RATE
    li      absorbed, SHAKE256_RATE
    get     length, RECEIVED
    blt     length, done, fault
.piece:
    li      most, PIECE_BYTES
    move    scalars[signature], piece, most
    get     length, RECEIVED
    sub     length, length, done
    andi    length, length, RECEIVED_MASK
    lower   length, most
    call    resume, position=SHAKE256_RATE, length=length
    call    fold_tag
    move_if_any test, scalars[signature], length ; between the two, so that it vouches for `length`
    seti    CHECKING, 0
    call    resume, position=SHAKE256_RATE, length=length
    seti    CHECKING, 1
    find_state
    move    scalars[at], state, bytes
    save_position
    get     position, SPONGE
    call    resume, length=0
    call    fold_tag
    add     done, done, length
    add     absorbed, absorbed, length
    beq     length, most, .piece
    close
    get     length, RECEIVED
    andi    absorbed, absorbed, RECEIVED_MASK
    bne     absorbed, length, fault
    call    resume, length=0
    li      used, SAVED_STATE_BYTES
    jump    confirm_position
.endproc

; Restores the whole saved state without the `test` sink, and absorbs `length` bytes of the piece.
.proc resume
.in     position, length
.local  at, bytes
    clear
    find_state
    move    state, scalars[at], bytes
    set     POSITION, position, 0
    move_if_any sponge, scalars[signature], length
    ret
.endproc

.proc fold_tag
    pad
    move    test, sponge, seed_bytes
    ret
.endproc
