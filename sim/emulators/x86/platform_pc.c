// Runs a guest on a bare PC in Bochs, whose debugger takes the reply from memory. The byte before
// the job says which registers the "operating system" saves.
#include <string.h>

#include "platform.h"

enum {
    RAM_BYTES = 16 << 20,
    UNUSED_STACK = 0x5a
};

static uint8_t *reply_end = (uint8_t *)REPLY_ADDRESS;
static const uint8_t *stack_mark;
static uint8_t *const stack_bottom = (uint8_t *)GUEST_ADDRESS - STACK_BYTES;

void *memcpy(void *to, const void *from, size_t len) {
    void *at = to;
    __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(len) : : "memory");
    return to;
}

void *memset(void *to, int byte, size_t len) {
    void *at = to;
    __asm__ volatile("rep stosb" : "+D"(at), "+c"(len) : "a"(byte) : "memory");
    return to;
}

int memcmp(const void *a, const void *b, size_t len) {
    const uint8_t *left = a, *right = b;
    for (size_t i = 0; i < len; i++)
        if (left[i] != right[i])
            return left[i] - right[i];
    return 0;
}

void platform_reply(const void *data, size_t len) {
    reply_end = (uint8_t *)memcpy(reply_end, data, len) + len;
}

void platform_mark_stack(void) {
    stack_mark = __builtin_frame_address(0);
    memset(stack_bottom, UNUSED_STACK, (size_t)(stack_mark - stack_bottom) - 256);
}

size_t platform_stack_used(void) {
    const uint8_t *byte = stack_bottom;
    while (*byte == UNUSED_STACK)
        byte++;
    return (size_t)(stack_mark - byte);
}

void meter_start(void) {
}

void meter_stop(void) {
}

__attribute__((section(".start"), force_align_arg_pointer)) void start(void) {
    static _Alignas(64) uint8_t ram[RAM_BYTES];
    const uint8_t *job = (const uint8_t *)ROM_ADDRESS + GUEST_BYTES;
    __asm__ volatile("xsetbv" : : "c"(0), "d"(0), "a"((uint32_t)job[-1]));
    guest_main(job, ram, sizeof ram);
    // This instruction is Bochs's breakpoint.
    __asm__ volatile("xchg %%bx, %%bx" : : "a"(reply_end - (uint8_t *)REPLY_ADDRESS) : "memory");
    __builtin_trap();
}
