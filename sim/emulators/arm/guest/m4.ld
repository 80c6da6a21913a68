/* QEMU's mps2-an386 with the sizes of an STM32L4R5. The stack comes first, so overflow faults. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 2M
    RAM (rw)   : ORIGIN = 0x20000000, LENGTH = 640K
    JOB (r)    : ORIGIN = 0x21000000, LENGTH = 16M
}

ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .stack (NOLOAD) : { stack_bottom = .; . += 16K; stack_top = .; } > RAM
    .data : { data_start = .; *(.data*) } > RAM AT > FLASH
    .bss : { bss_start = .; *(.bss*) . = ALIGN(32); bss_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}

flash_start = ORIGIN(FLASH);
job_start = ORIGIN(JOB);
ram_end = ORIGIN(RAM) + LENGTH(RAM);
data_image = LOADADDR(.data);
