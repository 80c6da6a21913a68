; The commands that use a loaded key. Each checks that it has the right one, and hands on to the
; scheme.

.proc sign_hashed
.local  message_state
    li      message_state, MESSAGE_FROM_HOST
    jump    start_signing
.endproc

.proc sign
.local  message_state
    li      message_state, MESSAGE_IN_SPONGE
    .fall_into start_signing
.endproc

.proc start_signing
.in     message_state
.out    may_check
.local  attempt, rerun
    expect_key KEY_SECRET
    bnez    unsettled, .settle
.settled:
    li      may_check, 0
    li      attempt, 0
    li      rerun, 0
    jump    sign_message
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
    jump    verify_absorbed
.endproc

.proc verify_hashed
.local  evaluate
    expect_key KEY_PUBLIC
    mov     evaluate, evaluate_loaded
    jump    verify_host_hash
.endproc

; Verifies the last signature against a public key that streams past the secret one. That brings a
; host's matrices into the core, so nothing that was cached is used again.
.proc check
.out    placement
.local  evaluate
    expect_key KEY_SECRET
    beqz    may_check, out_of_sequence
    call    plan_secret_key
    li      evaluate, evaluate_from_stream
    jump    verify_last_message
.endproc
