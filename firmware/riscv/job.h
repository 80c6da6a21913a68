// One operation of the core, pumped a step at a time. The core says which item it wants and labels
// what it sends, so nothing here knows a scheme. What is decided here is who may see what:
// a slot's seed goes only to the core, and a signature leaves only once its checks have passed.
#ifndef FIRMWARE_JOB_H
#define FIRMWARE_JOB_H

#include <stdbool.h>

#include "cruet_core.h"
#include "cruet_soc.h"
#include "frame.h"
#include "protocol.h"

// The driver's handle. Only the SoC's port looks at it.
#define CORE ((cruet_core *)SOC_CORE_BASE)

// `instance` is null if the request carried none.
status_t job_start(const start_t *start, const instance_t *instance);

// Gives the core `data`, unless that is null, and runs until the host has to act or a short time
// has passed. Fills the empty `reply`. After STATUS_FAULT the caller must wipe everything.
status_t job_step(const data_t *data, size_t length, frame_t *reply);

// Ends any operation and forgets the loaded key. The core is wiped if it has seen a secret, or
// `always`. False if the core does not respond.
bool job_reset(bool always);

#endif
