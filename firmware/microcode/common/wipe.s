; Overwrites everything that may have held a secret. It runs after reset too, so it assumes nothing.

.equ OUTPUT_QUEUE_BYTES, 256

.proc wipe
.out    one, may_check
.local  half, lanes, cells, columns, two_beats, length
    seti    KEY, KEY_NONE
    seti    KEY_STREAMS, 0
    li      may_check, 0
    li      one, 1
    seti    PUBLISH, 0                          ; the sponge and `test` start every operation empty
    li      half, SCALAR_BYTES // 2
    move    scalars[zero], value[zero], half
    move    scalars[half], value[zero], half

    seti    NIBBLES, 0
    get     lanes, LANES
    set     WIDTH, lanes, 0
    move    cells[zero], value[zero], lanes
    get     cells, CELLS
    zero_cells zero, cells

    ; Zeros through the pivot table, then through both beats of every row.
    li      columns, MAX_COLUMNS
    solve   zero, zero, columns
    add     two_beats, lanes, lanes
    set     WIDTH, two_beats, 0
    li      columns, MAX_BANKS
    solve   zero, zero, columns

    ; Zeros through the banks' registers, the accumulator, the mover and the output queue.
    shape   columns, columns
    mac     zero, columns, zero
    seti    OUTPUT, ITEM_NONE
    li      length, OUTPUT_QUEUE_BYTES
    move    output, scalars[zero], length
    halt    ERROR_NONE
.endproc
