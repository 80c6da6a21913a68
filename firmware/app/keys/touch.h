// The button. It is read only while the LED asks for a press, and must be seen up before down.
#ifndef FIRMWARE_TOUCH_H
#define FIRMWARE_TOUCH_H

#include <stdbool.h>
#include <stdint.h>

#include "link/protocol.h"

// Blinks once and watches the button, until the state changes or WATCH_MS have passed.
touch_state_t touch_watch(uint32_t other_leds);

// Whether there has been a press. It is used up, and the button has to come up again.
bool touch_take(void);

void touch_forget(void);

// Forgets what was seen more than TOUCH_MS ago.
void touch_expire(void);

#endif
