// Does what the job's first byte says, to show that the Cortex-M4's limits hold.
#include "platform.h"

enum {
    WRITE_LAST_BYTE_OF_RAM,
    WRITE_PAST_RAM,
    WRITE_TO_FLASH,
    USE_STACK
};

__attribute__((noinline)) static void use_stack(void) {
    volatile uint8_t array[1000];
    for (size_t i = 0; i < sizeof array; i++)
        array[i] = 0;
}

int guest_main(const uint8_t *job, uint8_t *ram, size_t ram_bytes) {
    volatile uint8_t *end = ram + ram_bytes;
    platform_mark_stack();
    if (*job == WRITE_LAST_BYTE_OF_RAM)
        end[-1] = 0;
    if (*job == WRITE_PAST_RAM)
        end[0] = 0;
    if (*job == WRITE_TO_FLASH)
        *(volatile uint8_t *)job = 0;
    if (*job == USE_STACK)
        use_stack();
    const uint32_t reply[] = {(uint32_t)end, platform_stack_used()};
    platform_reply(reply, sizeof reply);
    return 0;
}
