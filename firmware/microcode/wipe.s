; Overwrites everything that may have held a secret. It runs after reset too, so it assumes nothing.

wipe:
    seti    KEY, KEY_NONE
    seti    KEY_STREAMS, 0
    li      may_check, 0
    li      one, 1
    clear
    seti    TEST, 0
    li      t0, SCALAR_BYTES // 2
    move    scalars[zero], value[zero], t0
    move    scalars[t0], value[zero], t0

    seti    NIBBLES, 0
    get     cell_bytes, LANES
    set     WIDTH, cell_bytes, 0
    move    cells[zero], value[zero], cell_bytes
    get     top, CELLS
    zero_cells zero, top

    ; Zeros through the pivot table, then through both beats of every row.
    li      t0, MAX_COLUMNS
    solve   zero, zero, t0
    add     t0, cell_bytes, cell_bytes
    set     WIDTH, t0, 0
    li      t0, 16
    solve   zero, zero, t0

    ; Zeros through the banks' registers, the accumulator, the mover and the output queue.
    shape   t0, t0
    mac     zero, t0, zero
    seti    OUTPUT, ITEM_NONE
    li      t0, 256
    move    output, scalars[zero], t0
    halt    ERROR_NONE
