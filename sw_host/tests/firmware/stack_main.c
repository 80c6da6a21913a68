// Leaves a secret on the stack, and prints how much of it is there before and after the wipe.

#include <stdio.h>

#include "platform.h"

enum {
    DEPTH = 24 * 1024, // all of the SoC's RAM
    SECRET = 0xa5,
};

void firmware_tick(void) {
}

static __attribute__((noinline)) uintptr_t leave_secret(void) {
    volatile uint8_t frame[DEPTH];
    for (size_t i = 0; i < DEPTH; i++) {
        frame[i] = SECRET;
    }
    volatile uintptr_t place = (uintptr_t)frame;
    return place;
}

// Secrets are handled at least two calls below the one that wipes.
static __attribute__((noinline)) uintptr_t run_command(void) {
    volatile uintptr_t place = leave_secret();
    return place;
}

// Inlined, since a call would itself overwrite some.
static inline __attribute__((always_inline)) unsigned count_left(uintptr_t place) {
    unsigned count = 0;
    for (size_t i = 0; i + 4 <= DEPTH; i += 4) {
        count += *(const volatile uint32_t *)(place + i) == SECRET * 0x01010101u;
    }
    return 4 * count;
}

int main(void) {
    uintptr_t place = run_command();
    unsigned before = count_left(place);
    platform_wipe_stack();
    printf("%u %u\n", before, count_left(place));
}
