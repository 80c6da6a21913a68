// What the firmware needs to know about each of the core's operations.
#ifndef FIRMWARE_OPERATIONS_H
#define FIRMWARE_OPERATIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "cruet_core.h"

typedef enum {
    ROLE_NONE,       // a host may not start it
    ROLE_BRINGS_KEY, // comes with an instance, or names a stored key
    ROLE_USES_KEY,
    ROLE_SIGNS,
    ROLE_VERIFIES,
    ROLE_CHECKS, // the signature that is held
} role_t;

typedef struct {
    uint8_t role;
    uint8_t allowed_flags;
    uint8_t held_item; // the one item that it may send, which goes to held.h
    bool sends_keys;
    uint8_t makes, drops; // cache_t bits
} operation_t;

// ROLE_NONE for a code that is not listed.
const operation_t *operation_of(unsigned code);

#endif
