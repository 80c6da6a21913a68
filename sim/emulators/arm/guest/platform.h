// What a guest program needs from the machine under it: Linux, or a bare Cortex-M4.
#ifndef CRUET_GUEST_PLATFORM_H
#define CRUET_GUEST_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

// The program. `job` is read-only; `ram` is all that it may write, apart from its stack.
int guest_main(const uint8_t *job, uint8_t *ram, size_t ram_bytes);

void platform_reply(const void *data, size_t len);

// Marks the stack below the caller, and later tells how much of it was used; 0 under Linux.
void platform_mark_stack(void);
size_t platform_stack_used(void);

// The meter finds these by name.
void meter_start(void);
void meter_stop(void);

#endif
