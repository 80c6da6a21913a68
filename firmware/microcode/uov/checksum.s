; The check of a signature whose key is in key memory, with a checksum after it.
;
; Signing multiplies P1 and S by w, and the check multiplies them by w + 1, where 1 is all ones. The
; two sets of products must add up to the sum of P1 and S, which the checksum gives. So one more
; pass finds both a damaged cell and a wrong product, whatever w is.
;
; The check's cells follow `rows`, so that one product can add up a run of them:
;
;   at                  cells   holds
;   rows                v       P1 w
;   copy                m       L = w^T S, as it was before `solve`
;   shifted_rows        v       P1 (w + 1)
;   shifted_columns     m       (w + 1)^T S
;   partial_sums        2       the sum of O and the checksum; the sum of `rows` and `copy`
;   right               1       t + w^T P1 w + L x, and after it w in pieces
;
; Without a fault, the cells from `shifted_rows` to `right` add up to zero.

; Before `solve` destroys L, copies it to follow `rows`. Meanwhile w + 1 goes to `oil`, which a key
; in memory does not need. The sponge's state is the only place where scalars can be added.
.macro keep_system
.local copy, ones
    add     copy, rows, v
    shape   m, 1
    steps   1, 1, 0
    li      ones, ONES
    wait_mac 1                                  ; for L
    mac     copy, work, ONE
    wait_mac 1                                  ; for the right-hand side, which is not the check's
    seti    CHECKING, 1
    clear
    move    state, scalars[signature], v
    move    state, scalars[ones], v
    move    scalars[oil], state, v
    wait_mac 0
.endm

; Queues the products with w + 1, to follow the copy of L. The rest of the check runs meanwhile.
.macro multiply_shifted
.local shifted_rows, shifted_columns
    add     shifted_rows, rows, n
    add     shifted_columns, shifted_rows, v
    multiply_key shifted_rows, shifted_columns, oil
.endm

; Adds what the products and the checksum leave over to the first run's tag, so that the tags differ
; unless it is zero. After a first attempt it adds what the equations leave over too, with w and t
; hashed again and the products that the checksum vouches for.
.proc test_memory
.in     attempt, rerun, message_state
.out    vinegar_cells, rows
.local  right, shifted_rows, partial_sums, ones, cells, terms, tag_cell
    lay_out_system
    add     shifted_rows, rows, n
    add     partial_sums, shifted_rows, n
    li      ones, ONES
    sub     cells, work, oil_cells
    shape   1, cells
    mac     partial_sums, oil_cells, ones       ; O and the checksum
    addi    partial_sums, partial_sums, 1
    shape   1, n
    mac     partial_sums, rows, ones
    addi    terms, n, 2
    bne     rerun, 1, .sum

    call    draw_vinegar
    addi    right, partial_sums, 1              ; not the first run's cells, in case a bit is stuck
    addi    vinegar_cells, right, 1
    call    place_target_and_vinegar
    mac.acc right, rows, signature              ; t + w . `rows` + L x
    addi    terms, n, 3
.sum:
    shape   1, terms
    addi    tag_cell, top, -1
    wait_mac 0
    mac.acc tag_cell, shifted_rows, ones
    ret
.endproc
