// A slot's key or a public key stays in the core from one session to the next, with its caches.
#ifndef FIRMWARE_RESUME_H
#define FIRMWARE_RESUME_H

#include <stdbool.h>

#include "link/frame.h"

// Whether the loaded key may outlast its session.
bool resume_may_keep_key(void);

// If the key named is the loaded one, these make it usable and reply with its key_state_t.
// Otherwise the reply is empty.
status_t resume_slot(const frame_t *request, frame_t *reply);
status_t resume_public(const frame_t *request, frame_t *reply);

#endif
