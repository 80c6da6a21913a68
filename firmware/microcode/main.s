; The coprocessor's program: UOV and MAYO, for any parameters. Names follow the specifications: v
; vinegar and o oil variables, n = v + o, m equations, k copies of the map (UOV: o = m and k = 1).

; Set by `configure` and by loading a key, and kept while that key is loaded.
.reg r1,  one, n, m, v, o, k, cell_bytes, p1_cells, p2_cells, p3_cells
.reg r11, is_mayo, seed_bytes, salt_bytes
.reg r14, pieces        ; cells that it takes to hold v elements
.reg r15, top           ; cells in key memory
.reg r16, work          ; the first that the key leaves free
.reg r17, oil_cells     ; O by columns: o cells for each piece
.reg r18, oil           ; O by columns, in scalar memory
.reg r19, signature     ; SIGNATURE
.reg r20, method        ; the routine that suits the key's form
.reg r21, kept_p3       ; where KEYGEN left P3 for EXPORT, or 0
.reg r22, may_check     ; 1 after a signature

; Passed between routines.
.reg r23, attempt, ring, slot_cells, table, height
.reg r28, rows          ; for each vector, its product with each row of the matrix
.reg r29, row, first_row, row_end, ahead, p1_offset, p2_offset, p2_row_bytes
.reg r36, slot, next_slot, slot_sum
.reg r39, oil_is_due    ; 1 while the sponge stands at the start of O

; Return addresses, by depth of call, and scratch that any call may change.
.reg r40, link, link2, link3, t0, t1, t2, t3, t4
.reg r48, local         ; from here on each file names its own

; Scalar memory.
.equ ONE,            0
.equ SAVED_POSITION, 2
.equ PUBLIC_SEED,    8
.equ SAVED_STATE,    24                 ; UOV; MAYO keeps its digest at the end of this
.equ SEED,           240                ; salt, seed and counter are hashed as one string
.equ UOV_SALT,       SEED - 16
.equ UOV_COUNTER,    SEED + 32
.equ SIGNATURE,      288                ; then UOV's x, then O
.equ MAYO_SCRATCH,   8192

.equ PUBLIC_SEED_BYTES, 16
.equ PAPER_VERSION,     1               ; its public seed is drawn, not derived

.macro min, result, a, b                ; result must not be b
    mov     \result, \a
    blt     \a, \b, HERE + 2
    mov     \result, \b
.endm

.macro expect_key, kind
    get     t0, KEY
    li      t1, \kind
    bne     t0, t1, out_of_sequence
.endm

.macro absorb_message
    open    ITEM_MESSAGE
    clear
    move    sponge, message, zero
    close
.endm

.macro zero_cells, first, count
    shape   \count, zero
    steps   one, zero, zero
    mac     \first, zero, zero
.endm

; An operation starts at the address that is its command code.
    jump    wipe
    jump    keygen
    jump    export
    jump    load_secret
    jump    load_public
    jump    sign
    jump    verify
    jump    check

out_of_sequence:
    halt    ERROR_SEQUENCE
fault:
    halt    ERROR_FAULT

.include "configure.s"
.include "seeds.s"
.include "rows.s"
.include "keygen.s"
.include "load.s"
.include "sign.s"
.include "uov_system.s"
.include "verify.s"
.include "mayo.s"
.include "wipe.s"
