/* The STM32L4R5ZI with its flash in two banks, as shipped. */
MEMORY {
    PROGRAM (rx) : ORIGIN = 0x08000000, LENGTH = 1M
    KEY (r)      : ORIGIN = 0x08100000, LENGTH = 1M
    RAM (rw)     : ORIGIN = 0x20000000, LENGTH = 640K
}

ENTRY(reset)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > PROGRAM
    /* The stack comes first, so that overflowing it overwrites no key. */
    .stack (NOLOAD) : { . += 4K; stack_top = .; } > RAM
    .data : { data_start = .; *(.data*) } > RAM AT > PROGRAM
    .bss (NOLOAD) : { bss_start = .; *(.bss*) bss_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}

data_image = LOADADDR(.data);
key_flash = ORIGIN(KEY);
