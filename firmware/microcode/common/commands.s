; The commands that use a loaded key. Each hands on to its scheme once the message is absorbed.

.proc sign
.local  message_state, saved_state
    li      message_state, MESSAGE_IN_SPONGE
    li      saved_state, MESSAGE_SAVED
    jump    start_signing
.endproc

.proc sign_hashed
.local  message_state, saved_state
    li      message_state, MESSAGE_FROM_HOST
    li      saved_state, MESSAGE_FROM_HOST
    jump    start_signing
.endproc

.proc start_signing
.in     message_state, saved_state
.out    may_check
.local  attempt, rerun, position, used
    expect_key KEY_SECRET
    bnez    unsettled, .settle
.settled:
    li      may_check, 0
    li      attempt, 0
    li      rerun, 0
    bnez    is_mayo, mayo_sign
    read_random UOV_RANDOM
    bnez    message_state, .from_host
    call    absorb_and_save_message
    jump    uov_sign_absorbed
.from_host:
    seti    AUDIT, 0
    call    read_host_sponge
    seti    CHECKING, 1
    call    confirm_state, position=0, used=SAVED_STATE_BYTES  ; the port has folded the position
    call    check_host_position
    jump    uov_sign_absorbed
.settle:
    call    settle
    jump    .settled
.endproc

.proc verify
.local  evaluate
    expect_key KEY_PUBLIC
    mov     evaluate, evaluate_loaded
    open    ITEM_MESSAGE
    move    sponge, message, 0
    close
    bnez    is_mayo, mayo_verify
    jump    uov_verify
.endproc

.proc verify_hashed
.local  evaluate
    expect_key KEY_PUBLIC
    mov     evaluate, evaluate_loaded
    beqz    is_mayo, .uov
    call    read_digest
    jump    verify_saved
.uov:
    call    read_host_sponge
    call    check_host_position
    jump    verify_saved
.endproc

; Verifies the last signature against a public key that streams past the secret one. That brings a
; host's matrices into the core, so nothing that was cached is used again.
.proc check
.local  evaluate
    sets_placement
    expect_key KEY_SECRET
    beqz    may_check, out_of_sequence
    call    plan_secret_key
    li      evaluate, evaluate_from_stream
    jump    verify_saved
.endproc

; Verifies for the message whose digest, or sponge, is in scalar memory.
.proc verify_saved
.in     evaluate
    bnez    is_mayo, mayo_verify_digested
    call    restore_sponge
    jump    uov_verify
.endproc
