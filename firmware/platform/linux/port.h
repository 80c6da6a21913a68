// The driver's port for cruet_core_queued. There is one core, so a `cruet_core *` is ignored.
#ifndef LINUX_PORT_H
#define LINUX_PORT_H

#include <stdint.h>

void port_open(volatile uint32_t *registers);

// Ends whatever the core is doing, and wipes it.
void port_wipe(void);

#endif
