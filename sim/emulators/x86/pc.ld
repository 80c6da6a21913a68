/* An image that begins with `start`. Bochs's memory is zero at first, which sets up .bss. */
SECTIONS {
    . = GUEST_ADDRESS;
    .image : { *(.start) *(.text*) *(.rodata*) *(.data*) *(.got*) }
    .bss (NOLOAD) : { *(.bss*) }
    /DISCARD/ : { *(.eh_frame) *(.note*) *(.comment) }
}
