; What UOV adds to common/layout.s.

; ---- Registers ----

.group placement, build_system  ; the procedure that suits the secret key's form
.shared saved_state             ; `message_state` for the check, which must not rest on one register

; ---- Scalar memory ----

.layout uov
.region UOV_MESSAGE,    SAVED_STATE_BYTES, SAVED_STATE          ; every attempt starts from it
.region UOV_SALT,       16, SEED - 16
.region UOV_RANDOM,     16, SEED_END
.region UOV_VECTORS,    SCALAR_BYTES - SIGNATURE, SIGNATURE     ; n elements of s, m of x, then O
.layout all

; A key in key memory has MOST_VARIABLES of ONES too. No such key's O reaches that far.

; ---- Key memory ----
;
; MIN_CELLS is enough at any accepted size. An expanded secret key is P1 as it is stored,
; S = (P1 + P1^T) O + P2 by columns, O, and one cell that holds their checksum.
;
; Signing uses, from `work` on: the m columns of L, `right`, `vinegar_cells` and v `rows`. Then
; come, for a key that
;
;   streams             v cells of `ring`
;   is a seed           8 * COLUMN_PITCH cells for blocks of P1 and P2, after some alignment
;   is in key memory    the check's cells, which checksum.s lays out

.macro lay_out_system
    add     right, work, m
    addi    vinegar_cells, right, 1
    add     rows, vinegar_cells, pieces
.endm
