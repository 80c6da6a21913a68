// Tells an upset from a fault. An operation that fails once has met an upset, which costs only the
// loaded key. If it fails the next time too, the core is at fault.
//
// Each operation is counted apart, and apart again with a warm key: other work comes between two
// failures, since the key has to be loaded and warmed again.
#ifndef FIRMWARE_STRIKES_H
#define FIRMWARE_STRIKES_H

#include <stdbool.h>

#include "cruet_core.h"

// True if this operation failed last time too.
bool strikes_add(cruet_core_command operation, bool warm);

void strikes_clear(cruet_core_command operation, bool warm);
void strikes_forget(void);

#endif
