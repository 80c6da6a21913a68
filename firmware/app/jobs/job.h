// One operation of the core. The core says which item it wants and labels what it sends, so nothing
// here knows a scheme. What is decided here is who may see what: a stored seed goes only to the
// core, and a signature leaves only once its checks have passed.
//
// After STATUS_FAULT from any of these, the caller must wipe everything.
#ifndef FIRMWARE_JOB_H
#define FIRMWARE_JOB_H

#include <stdbool.h>

#include "keys/loaded.h"
#include "link/frame.h"
#include "link/protocol.h"

// Indexed by item. One with no data is not to be had.
typedef cruet_core_input job_inputs_t[CRUET_CORE_ITEM_LIMIT];

bool job_is_running(void);

// Every operation starts here. `instance` is null if the request carried none.
status_t job_start(const start_t *start, const instance_t *instance);

// Gives the core `data`, unless that is null, and runs until the host has to act or a short time
// has passed. Fills the empty `reply`.
status_t job_step(const data_t *data, size_t length, frame_t *reply);

// Runs an operation to its end without the host. What it sent stays in held.h. STATUS_OUT_OF_TURN
// if the core wants an item that is not in `inputs`.
status_t job_run(const start_t *start, const job_inputs_t inputs, result_t *result);

// Forgets the operation and any signature. The core is loaded.h's to stop.
void job_forget(void);

#endif
