// The wait between requests that carry a PIN. Only time shortens it.
#ifndef FIRMWARE_PIN_WAIT_H
#define FIRMWARE_PIN_WAIT_H

#include <stdbool.h>
#include <stdint.h>

// For start-up alone: the first PIN then waits a second, from when it is first asked about.
void pin_wait_boot(void);

// Milliseconds until the device takes a PIN.
uint32_t pin_wait_left(void);

// The same, after waiting for at most WATCH_MS.
uint32_t pin_wait_watch(void);

// Begins the next wait, after a PIN has been used. One that may have been a wrong guess doubles it.
void pin_wait_restart(bool was_wrong);

#endif
