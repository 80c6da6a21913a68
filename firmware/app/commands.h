// What each command does. Sessions and retransmission are main.c's.
#ifndef FIRMWARE_COMMANDS_H
#define FIRMWARE_COMMANDS_H

#include "link/frame.h"

// Empties the slots and runs the self-test.
void commands_boot(void);

// Drops every secret that is in no slot.
void commands_end_session(void);

// Forgets an old press, and closes an overdue sealed key, even in the middle of an operation.
void commands_expire(void);

// Carries out a request and fills the payload of the empty `reply`.
status_t commands_run(const frame_t *request, frame_t *reply);

// The LEDs that tell the device's state between requests.
uint32_t commands_leds(void);

#endif
