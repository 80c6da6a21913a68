; A program of your own: solves 16 linear equations over GF(256) on the array.
;
; Command 1 asks for the message item, which holds the 16 columns and then the right-hand side, and
; answers with the unknowns as the signature item.

.equ SIZE, 16
.reg r1, rank

    jump    wipe                                ; command 0, which also runs after reset

    seti    NIBBLES, 0                          ; command 1
    seti    WIDTH, SIZE

    open    ITEM_MESSAGE
    shape   SIZE + 1, 0
    steps   1, 0, 0
    move.records cells[0], input, SIZE
    close

    solve   0, 0, SIZE
    get     rank, RANK
    bne     rank, SIZE, singular

    seti    OUTPUT, ITEM_SIGNATURE
    move    output, scalars[0], SIZE
    end
    halt    ERROR_NONE

singular:
    halt    ERROR_ATTEMPTS

; Scalar memory has parity, so what will be read must be written first.
wipe:
    move    scalars[0], value[0], 64
    halt    ERROR_NONE
