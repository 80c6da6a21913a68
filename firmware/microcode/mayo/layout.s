; What MAYO adds to common/layout.s.

.equ MAX_COPIES,    12
.equ MAX_MAYO_OIL,  32
.equ MAX_PAIRS,     MAX_COPIES * (MAX_COPIES + 1) // 2
.equ MAX_MAYO_SEED, 40                          ; bytes, and the salt's too
.equ MAX_DIGEST,    64

; ---- Registers ----

.group configuration, pairs     ; k (k + 1) / 2
.group configuration, unknowns  ; k o

; ---- Scalar memory ----

; The first two take SAVED_STATE's place, once the message has become a digest.
.layout mayo
.equ MAX_BEFORE_SEED,   MAX_DIGEST + MAX_MAYO_SEED
.region MAYO_RANDOM,    MAX_MAYO_SEED, PUBLIC_SEED_END
.region DIGEST_AND_SALT, MAX_BEFORE_SEED, SEED - MAX_BEFORE_SEED                ; they end at SEED
.region SEED_TAIL,      MAX_MAYO_SEED - SEED_BYTES + 1, SEED_END                ; then the counter
.region MAYO_SIGNATURE, MAX_COPIES * (MAX_VINEGAR + MAX_MAYO_OIL), SIGNATURE
.region MAYO_OIL,       4096
.region OIL_BY_ROWS,    MAYO_OIL_BYTES          ; O as it is drawn
.region VINEGAR,        MAX_COPIES * MAX_VINEGAR                ; the k vectors w, v apart
.region MAYO_ONES,      MAX_PAIRS, ONES         ; just before r: one product takes both
.region FREE,           2 * MAX_COLUMNS         ; r, and slack: it is moved m elements at a time
.region SOLUTION,       2 * MAX_COLUMNS         ; x, likewise
.layout all

; ---- Key memory ----
;
; Signing uses, from `work` on:
;
;   at          cells           holds
;   work        RESULT_CELLS    the target, and each of the two lists once it is whipped
;   system      v o             P1 O + P2 by columns; later the k o columns of A, and `right`
;   rows        k v             P1 w_i for each i
;   ring        4 n or more     blocks of P1; later these three:
;     ring      list_cells        the two lists, each with a cell for each pair
;     lambda    n                 round 3's linear term
;     n_cells   2 k o             N
;
; Verifying has the lists and the linear term in its own `ring`, in the same way.

; The cells that signing, its tag and its CHECK need. Signing takes more if it can.
.macro mayo_end, end
.local ring_cells, row_cells, oil_and_table
    add     \end, list_cells, unknowns          ; what takes the ring's place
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
    addi    \end, \end, RESULT_CELLS + MAX_BANKS + WORK_SHIFT   ; `skew_ring` leaves the tag a cell
.endm
