// A signature or a fingerprint, kept in the firmware's memory until every check on it has passed.
#ifndef FIRMWARE_HELD_H
#define FIRMWARE_HELD_H

#include <stdbool.h>

#include "cruet_core.h"

enum {
    MAX_HELD_BYTES = 1536 // more than any set that the core accepts
};

// False if there is no room for the beat.
bool held_add(const cruet_core_beat *beat);

const uint8_t *held_bytes(void);
size_t held_length(void);
void held_wipe(void);

#endif
