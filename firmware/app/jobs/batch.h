// Many signatures or verifications in one request, with the key that is loaded.
#ifndef FIRMWARE_BATCH_H
#define FIRMWARE_BATCH_H

#include "link/frame.h"

// Runs the entries in order. It stops early when the reply is full, or at an entry that is refused;
// if that is the first, the refusal is the request's.
status_t batch_run(const frame_t *request, frame_t *reply);

#endif
