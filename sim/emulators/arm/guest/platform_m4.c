// Runs a guest on QEMU's mps2-an386, cut down by the MPU to what an STM32L4R5 offers: 640 KB of
// RAM, with code and job in memory that cannot be written. Replies go to reply.bin by semihosting.
#include <string.h>

#include "platform.h"

// From m4.ld.
extern uint32_t stack_bottom[], stack_top[];
extern uint8_t data_start[], bss_start[], bss_end[], ram_end[];
extern const uint8_t flash_start[], data_image[], job_start[];

#define CPACR (*(volatile uint32_t *)0xe000ed88)
#define MPU_CTRL (*(volatile uint32_t *)0xe000ed94)
#define MPU_RBAR (*(volatile uint32_t *)0xe000ed9c)
#define MPU_RASR (*(volatile uint32_t *)0xe000eda0)

enum {
    MPU_ENABLE = 1,
    MPU_SELECT = 16,
    MPU_WRITABLE = 3 << 24,
    MPU_READ_ONLY = 6 << 24
};
enum {
    SYS_OPEN = 0x01,
    SYS_WRITE0 = 0x04,
    SYS_WRITE = 0x05,
    SYS_EXIT_EXTENDED = 0x20
};
enum {
    OPEN_FOR_WRITING = 5,
    APPLICATION_EXIT = 0x20026,
    FAULT_STATUS = 70
};
enum {
    UNUSED_STACK = 0x5a17c3e9,
    FPU_ACCESS = 15 << 20
};

static uint32_t reply_file;
static const volatile uint32_t *stack_mark;

static uint32_t semihost(uint32_t call, const void *arguments) {
    register uint32_t r0 __asm__("r0") = call;
    register const void *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static void finish(int status) {
    semihost(SYS_EXIT_EXTENDED, (uint32_t[]){APPLICATION_EXIT, (uint32_t)status});
}

void platform_reply(const void *data, size_t len) {
    if (semihost(SYS_WRITE, (uint32_t[]){reply_file, (uint32_t)data, len}))
        finish(FAULT_STATUS);
}

void platform_mark_stack(void) {
    __asm__ volatile("mov %0, sp" : "=r"(stack_mark));
    for (volatile uint32_t *word = stack_bottom; word < stack_mark; word++)
        *word = UNUSED_STACK;
}

size_t platform_stack_used(void) {
    const uint32_t *word = stack_bottom;
    while (*word == UNUSED_STACK)
        word++;
    return (uintptr_t)stack_mark - (uintptr_t)word;
}

void meter_start(void) {
}

void meter_stop(void) {
    __asm__ volatile("nop");
} // unlike meter_start, so never merged with it

static void allow(uint32_t region, const void *base, uint32_t log2_bytes, uint32_t access) {
    MPU_RBAR = (uint32_t)base | MPU_SELECT | region;
    MPU_RASR = access | (log2_bytes - 1) << 1 | MPU_ENABLE;
}

static void fault(void) {
    semihost(SYS_WRITE0, "the Cortex-M4 faulted\n");
    finish(FAULT_STATUS);
}

void reset(void);

void reset(void) {
    static const char name[] = "reply.bin";
    CPACR = FPU_ACCESS;
    allow(0, flash_start, 21, MPU_READ_ONLY);
    allow(1, job_start, 24, MPU_READ_ONLY);
    allow(2, stack_bottom, 19, MPU_WRITABLE);
    allow(3, (void *)((uintptr_t)stack_bottom + (1 << 19)), 17, MPU_WRITABLE);
    MPU_CTRL = MPU_ENABLE;
    __asm__ volatile("dsb\nisb" ::: "memory");

    memcpy(data_start, data_image, (size_t)(bss_start - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    reply_file = semihost(SYS_OPEN, (uint32_t[]){(uint32_t)name, OPEN_FOR_WRITING, strlen(name)});
    finish(guest_main(job_start, bss_end, (size_t)(ram_end - bss_end)));
}

__attribute__((used, section(".vectors"))) static const struct {
    void *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
