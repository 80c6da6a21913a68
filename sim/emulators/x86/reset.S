// The last 64 KB of the ROM. Takes a PC from reset to 64-bit mode, with all of its first 4 GB mapped
// one to one, copies the guest from the ROM to where it was linked, and starts it.

#define HERE(label) (0xffff0000 + label - top)

        .set CR0_PROTECTION, 0x1
        .set CR0_PAGING, 0x80000000
        .set CR4_PAE_SSE_XSAVE, 0x40620
        .set EFER, 0xc0000080
        .set EFER_LONG_MODE, 0x100
        .set PRESENT, 0x3
        .set HUGE_PAGE, 0x80
        .set TOP_TABLE, 0x1000
        .set GIGABYTE_TABLE, 0x2000

top:
segments:
        .quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00af9b000000ffff
        .set CODE32, 8
        .set DATA, 16
        .set CODE64, 24
segment_table:
        .word segment_table - segments - 1
        .long HERE(segments)

        .code16
real:   lgdtl   %cs:segment_table - top
        mov     $CR0_PROTECTION, %eax
        mov     %eax, %cr0
        ljmpl   $CODE32, $HERE(protected)

        .code32
protected:
        mov     $DATA, %eax
        mov     %eax, %ds
        mov     %eax, %es
        mov     %eax, %ss
        mov     $ROM_ADDRESS, %esi
        mov     $GUEST_ADDRESS, %edi
        mov     $GUEST_BYTES / 4, %ecx
        rep movsl

        movl    $GIGABYTE_TABLE | PRESENT, TOP_TABLE
        .irp    gigabyte, 0, 1, 2, 3
        movl    $\gigabyte << 30 | HUGE_PAGE | PRESENT, GIGABYTE_TABLE + 8 * \gigabyte
        .endr
        mov     $TOP_TABLE, %eax
        mov     %eax, %cr3
        mov     $CR4_PAE_SSE_XSAVE, %eax
        mov     %eax, %cr4
        mov     $EFER, %ecx
        mov     $EFER_LONG_MODE, %eax
        xor     %edx, %edx
        wrmsr
        mov     $CR0_PAGING | CR0_PROTECTION, %eax
        mov     %eax, %cr0
        mov     $GUEST_ADDRESS, %esp
        ljmp    $CODE64, $GUEST_ADDRESS

        .org    0xfff0
        .code16
        jmp     real
        .org    0x10000
