// Reset and traps both start here, so either wipes all of RAM and every register.

    .section .text.start
    .global _start
_start:
    la t0, _start
    csrw mtvec, t0
    la t0, ram_start
    la sp, ram_end
1:  sw zero, 0(t0)
    addi t0, t0, 4
    bltu t0, sp, 1b
    .irp register, gp, tp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    li \register, 0
    .endr
    call wipe_scratch_registers
    call firmware_run
    j _start

    .text
    .global platform_wipe_stack
platform_wipe_stack:
    la t0, stack_limit
1:  sw zero, 0(t0)
    addi t0, t0, 4
    bltu t0, sp, 1b
wipe_scratch_registers:
    .irp register, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    li \register, 0
    .endr
    ret
