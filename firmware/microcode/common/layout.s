; Where everything lies: the registers that outlast a procedure, scalar memory and key memory.

.equ MAX_VINEGAR,   (COLUMN_PITCH - 1) // 2     ; two blocks of P1 share the pitch
.equ MOST_VARIABLES, MAX_VINEGAR + MAX_COLUMNS  ; of UOV
.equ MAX_COPIES,    12
.equ MAX_MAYO_OIL,  32
.equ MAX_PAIRS,     MAX_COPIES * (MAX_COPIES + 1) // 2
.equ MAX_MAYO_SEED, 40                          ; bytes, and the salt's too
.equ MAX_DIGEST,    64

; ---- Registers ----

; Set by `configure`.
.kept one, n, m, v, o, k, seed_bytes, salt_bytes, public_compact, secret_compact
.holds one, 1
.kept is_mayo                   ; tested only where a command is handed on to its scheme
.kept squeeze_oil               ; the scheme's procedure for drawing O
.kept cell_bytes                ; one coefficient of all m equations
.kept p1_cells, p2_cells, p3_cells
.kept pieces                    ; cells that it takes to hold v elements
.kept pairs                     ; MAYO: k (k + 1) / 2
.kept unknowns                  ; MAYO: k o
.kept list_cells                ; MAYO's two lists of a cell for each pair; 0 for UOV
.kept drawn_bytes               ; the length of the public seed if it is drawn, and 0 if derived
.kept top                       ; cells in key memory
.kept signature                 ; SIGNATURE
.kept salt                      ; it ends at SEED
.kept oil                       ; O by columns, in scalar memory

; Set when a key is loaded.
.kept work                      ; the first cell that the key leaves free
.kept oil_cells                 ; O in key memory. It follows P1 and S, so 0 if they are not there
.kept build_system              ; the procedure that suits a UOV secret key's form
.kept evaluate_loaded           ; the one that suits a public key's form

; Left by one operation for the next.
.kept kept_p3                   ; where KEYGEN left P3 for EXPORT, or 0 if it has been sent
.kept may_check                 ; 1 after a signature
.kept unsettled                 ; 1 if an abort came while `settle` was rewriting these registers

.macro sets_configuration
.out one, n, m, v, o, k, seed_bytes, salt_bytes, public_compact, secret_compact, is_mayo
.out cell_bytes, p1_cells, p2_cells, p3_cells, pieces, pairs, unknowns, list_cells
.out drawn_bytes, top, squeeze_oil, signature, salt, oil, unsettled
.endm

.macro sets_placement
.out build_system, oil_cells, work
.endm

; Handed from procedure to procedure within an operation.
.shared attempt                 ; the specifications' counter
.shared message_state           ; UOV: where the sponge after M is, as a MESSAGE_ value
.shared saved_state             ; the same for the check, which must not rest on one register
.shared vinegar_cells           ; UOV: w in pieces
.shared rows                    ; for each vector, its product with each row of a matrix
.shared ring                    ; where rows of a matrix pass through on their way to the array
.shared system                  ; the columns of the linear system
.shared x                       ; its solution, in scalar memory
.shared right                   ; the right-hand side of the linear system

.equ MESSAGE_IN_SPONGE, 0
.equ MESSAGE_SAVED,     1
.equ MESSAGE_FROM_HOST, 2       ; saved too, but not by the core

; ---- Scalar memory ----

.region ONE,            1, 0                    ; the scalar 1
.region SEED_TAG,       4, 4
.region PUBLIC_SEED,    16, 8
.region SEED,           32, 240                 ; hashed as one string with the salt before it
.equ SIGNATURE, 288

.layout uov
.region SAVED_POSITION, 2, 2                    ; the sponge after the message: `get SPONGE`,
.region SAVED_STATE,    200, PUBLIC_SEED_END    ; and its state; MAYO's too, until it has a digest
.region UOV_SALT,       16, SEED - 16
.region UOV_RANDOM,     16, SEED_END
.region UOV_VECTORS,    SCALAR_BYTES - SIGNATURE, SIGNATURE     ; n elements of s, m of x, then O

.layout mayo
.equ MAX_BEFORE_SEED,   MAX_DIGEST + MAX_MAYO_SEED
.region MAYO_RANDOM,    MAX_MAYO_SEED, PUBLIC_SEED_END
.region DIGEST_AND_SALT, MAX_BEFORE_SEED, SEED - MAX_BEFORE_SEED                ; they end at SEED
.region SEED_TAIL,      MAX_MAYO_SEED - SEED_BYTES + 1, SEED_END                ; then the counter
.region MAYO_SIGNATURE, MAX_COPIES * (MAX_VINEGAR + MAX_MAYO_OIL), SIGNATURE
.region MAYO_OIL,       4096
.region OIL_BY_ROWS,    MAYO_OIL_BYTES          ; O as it is drawn
.region VINEGAR,        MAX_COPIES * MAX_VINEGAR                ; the k vectors w, v apart
.region ONES,           MAX_PAIRS, SCALAR_BYTES - 1024  ; just before r: one product takes both
.region FREE,           2 * MAX_COLUMNS         ; r, and slack: it is moved m elements at a time
.region SOLUTION,       2 * MAX_COLUMNS         ; x, likewise

.layout all

; A UOV key in key memory has ONES too, MOST_VARIABLES of them. No such key's O reaches that far.

; ---- Key memory ----
;
; A loaded key lies below `work`:
;
;   secret, expanded    P1 as stored, S by columns, O, and their checksum
;   secret, other       O; it has o cells for each piece
;   public, expanded    one packed triangle of side n
;   public, compact     P3
;
; An operation uses, from `work` on:
;
;   UOV signing         the m columns of L, `right`, w in pieces, v `rows`; then v cells of `ring`
;                       for a key that streams, or for a seed, 8 * COLUMN_PITCH after some
;                       alignment; or in memory, a copy of L, n more products, three sums, w again
;   MAYO signing        RESULT_CELLS; P1 O + P2 by columns, later the system; k v `rows`; the
;                       `ring`, later the two lists, the n cells of round 3's linear term, and N
;   verifying, CHECK    RESULT_CELLS; k n `rows`; the `ring`, later MAYO's lists and linear term
;
; Key generation uses all of it: from the bottom P1 if it stays, and a table of rows that in the
; end is S; from the top the `ring`, and below it P3.
;
; While a signature is checked, its tag is in the last cell of all.

.equ MIN_CELLS,    4096         ; enough for UOV at any accepted size
.equ COMPARED_SUMS, 4           ; by which EXPAND compares the two copies that it builds
.equ RESULT_CELLS, 3            ; the target, and each of MAYO's lists once it is whipped
.equ RING_SLOTS,   4
.equ MAX_BANKS,    16           ; of key memory, one for each row of the array
.equ WORK_SHIFT,   MAX_BANKS    ; every other run from a seed starts this much higher

; Raises `ring` by less than MAX_BANKS, to one bank above `table`. If v is a multiple of the banks,
; `mac.acc` then finds the table's cell in a bank that the end of a row leaves free, and saves
; a cycle.
.macro skew_ring, table
.local skew
    sub     skew, \table, ring
    addi    skew, skew, 1
    andi    skew, skew, MAX_BANKS - 1
    add     ring, ring, skew
.endm

; The most cells that verifying uses.
.macro verifier_cells, cells
    addi    \cells, k, RING_SLOTS
    mul     \cells, \cells, n
    add     \cells, \cells, list_cells
    addi    \cells, \cells, RESULT_CELLS
.endm

; The cells that MAYO's signing, its tag and its CHECK need. Signing takes more if it can.
.macro mayo_end, end
.local ring_cells, row_cells, oil_and_table
    add     \end, list_cells, unknowns
    add     \end, \end, unknowns
    add     \end, \end, n
    add     ring_cells, n, n
    add     ring_cells, ring_cells, ring_cells
    raise   \end, ring_cells
    mul     row_cells, k, v                     ; CHECK's longer rows take the table's place too
    add     \end, \end, row_cells
    add     oil_and_table, pieces, v
    mul     oil_and_table, oil_and_table, o
    add     \end, \end, oil_and_table
    addi    \end, \end, RESULT_CELLS + MAX_BANKS + WORK_SHIFT
.endm
