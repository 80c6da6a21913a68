#include "jobs/held.h"

#include "bytes.h"
#include "link/protocol.h"

static struct {
    uint8_t bytes[MAX_HELD_BYTES];
    size_t length;
} held;

bool held_add(const cruet_core_beat *beat) {
    if (held.length + BEAT_BYTES > sizeof held.bytes) {
        return false;
    }
    held.length += cruet_core_unpack(beat, held.bytes + held.length);
    return true;
}

const uint8_t *held_bytes(void) {
    return held.bytes;
}

size_t held_length(void) {
    return held.length;
}

void held_wipe(void) {
    wipe(held.bytes, held.length);
    held.length = 0;
}
