; Overwrites everything that may have held a secret. It runs after reset too, so it assumes nothing.

.equ OUTPUT_QUEUE_BYTES, 256

.proc wipe
.out    one, may_check
.local  half, lanes, cells, columns, two_beats
    seti    KEY, KEY_NONE
    seti    KEY_STREAMS, 0
    li      may_check, 0
    li      one, 1
    seti    PUBLISH, 0                          ; the sponge and `test` start every operation empty
    li      half, SCALAR_BYTES // 2
    move    scalars[0], value[0], half
    move    scalars[half], value[0], half

    seti    NIBBLES, 0
    get     lanes, LANES
    set     WIDTH, lanes, 0
    move    cells[0], value[0], lanes
    get     cells, CELLS
    zero_cells 0, cells

    ; Zeros through the pivot table, then through both beats of every row.
    solve   0, 0, MAX_COLUMNS
    add     two_beats, lanes, lanes
    set     WIDTH, two_beats, 0
    li      columns, MAX_BANKS
    solve   0, 0, columns

    ; Zeros through the banks' registers, the accumulator, the mover and the output queue.
    shape   columns, columns
    mac     0, columns, 0
    seti    OUTPUT, ITEM_NONE
    move    output, scalars[0], OUTPUT_QUEUE_BYTES
    halt    ERROR_NONE
.endproc
