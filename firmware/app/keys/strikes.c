#include "keys/strikes.h"

static uint32_t failed;

static uint32_t bit_of(cruet_core_command operation, bool warm) {
    return 1u << (2 * operation + warm);
}

bool strikes_add(cruet_core_command operation, bool warm) {
    bool again = failed & bit_of(operation, warm);
    failed |= bit_of(operation, warm);
    return again;
}

void strikes_clear(cruet_core_command operation, bool warm) {
    failed &= ~bit_of(operation, warm);
}

void strikes_forget(void) {
    failed = 0;
}
