; The ways in which an operation is refused.
;
; ERROR_FAULT costs the user the loaded key, and if it comes twice every key on the device. So it is
; kept for what chance and a host's input cannot bring about.

.equ MAX_ATTEMPTS,  256
.equ SURE_VINEGAR,  20          ; with this many elements, no w of 12 * 256 is zero but for 2^-68

.macro expect_key, kind
.local loaded_kind
    get     loaded_kind, KEY
    bne     loaded_kind, \kind, out_of_sequence
.endm

; Goes back to `again` with the next counter, or gives up at the label `no_signature`.
.macro retry, again, no_signature
    addi    attempt, attempt, 1
    blt     attempt, MAX_ATTEMPTS, \again
\no_signature:
    halt    ERROR_ATTEMPTS
.endm

.proc out_of_sequence
    halt    ERROR_SEQUENCE
.endproc

.proc bad_parameters
    halt    ERROR_PARAMETERS
.endproc

.proc fault
    halt    ERROR_FAULT
.endproc

; A vinegar vector is zero, so its signature would be an oil vector. Chance may do that to
; a toy set.
.proc zero_vinegar
    bge     v, SURE_VINEGAR, fault
    halt    ERROR_ATTEMPTS
.endproc
