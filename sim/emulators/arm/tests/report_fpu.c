// Stands for the STM32 example's application, and exits with the FPU's four bits of CPACR.
#include "board.h"

enum {
    SYS_EXIT_EXTENDED = 0x20,
    APPLICATION_EXIT = 0x20026
};

bool example_run(void) {
    const uint32_t arguments[] = {APPLICATION_EXIT, *(volatile uint32_t *)0xe000ed88 >> 20};
    register uint32_t r0 __asm__("r0") = SYS_EXIT_EXTENDED;
    register const void *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return false;
}
