; A program of your own: solves 16 linear equations over GF(256) on the array.
;
; Command 1 asks for the message item, which holds the 16 columns and then the right-hand side, and
; answers with the unknowns as the signature item.

.reg r1, one, size, cells, rank

    jump    wipe                                ; command 0, which also runs after reset

    li      one, 1                              ; command 1
    li      size, 16
    addi    cells, size, 1
    seti    NIBBLES, 0
    set     WIDTH, size, 0

    open    ITEM_MESSAGE
    shape   cells, zero
    steps   one, zero, zero
    move.records cells[zero], input, size
    close

    solve   zero, zero, size
    get     rank, RANK
    bne     rank, size, singular

    seti    OUTPUT, ITEM_SIGNATURE
    move    output, scalars[zero], size
    end
    halt    ERROR_NONE

singular:
    halt    ERROR_ATTEMPTS

; Scalar memory has parity, so what will be read must be written first.
wipe:
    li      size, 64
    move    scalars[zero], value[zero], size
    halt    ERROR_NONE
