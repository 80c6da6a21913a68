#include "job.h"

#include "bytes.h"
#include "records.h"
#include "slots.h"

enum {
    MAX_SIGNATURE_BYTES = 1024,
    IDLE_POLLS_PER_STEP = 256,
    POLLS_TO_STOP = 1 << 18,     // far longer than a wipe
    MAX_SILENT_CYCLES = 1 << 28, // longer than 256 signing attempts on the slowest build
};

// What outlasts an operation.
static struct {
    const slot_store_t *slot; // where the loaded key came from; null for the host
    bool public_only;         // the generated secret key must not be sent
    bool holds_secret;        // since the last wipe
    bool key_loaded;          // in this session
} core;

static struct {
    bool running;
    bool hold;
    cruet_core_command operation;
    cruet_core_item item; // the input that is open, if any
    bool item_begun;
    bool item_from_host;
    cruet_core_input input;
    uint32_t cycles_at_last_beat;
} job;

static struct {
    uint8_t bytes[MAX_SIGNATURE_BYTES];
    size_t length;
    uint8_t parity;
    bool awaits_check;
} signature;

static bool brings_key(cruet_core_command operation) {
    return operation == CRUET_CORE_COMMAND_KEYGEN || operation == CRUET_CORE_COMMAND_LOAD_SECRET ||
           operation == CRUET_CORE_COMMAND_LOAD_PUBLIC;
}

static bool is_well_formed(const start_t *start, const instance_t *instance) {
    static const uint8_t allowed_flags[CRUET_CORE_COMMAND_CHECK + 1] = {
        [CRUET_CORE_COMMAND_KEYGEN] = START_FROM_SLOT | START_PUBLIC_ONLY,
        [CRUET_CORE_COMMAND_LOAD_SECRET] = START_FROM_SLOT,
        [CRUET_CORE_COMMAND_SIGN] = START_HOLD,
    };
    bool from_slot = start->flags & START_FROM_SLOT;
    return start->operation != CRUET_CORE_COMMAND_ZEROIZE &&
           start->operation < sizeof allowed_flags &&
           !(start->flags & ~allowed_flags[start->operation]) && !start->reserved &&
           (from_slot || !start->slot) &&
           (instance != NULL) == (brings_key(start->operation) && !from_slot);
}

static status_t bind_key(const start_t *start, const instance_t *instance) {
    const slot_store_t *slot = NULL;
    if (start->flags & START_FROM_SLOT) {
        status_t status = slots_find(start->slot, &slot);
        if (status != STATUS_OK) {
            return status;
        }
        instance = &slot->instance;
    }
    cruet_core_set_parameters(CORE, instance->words, INSTANCE_WORDS);
    if (slot && start->operation == CRUET_CORE_COMMAND_LOAD_SECRET) {
        // Every form of a key gives the same signatures, and the seed is the compact form.
        cruet_core_write(CORE, CRUET_CORE_REG_PARAMETER(CRUET_CORE_PARAMETER_SECRET_COMPACT), 1);
    }
    core.slot = slot;
    core.public_only = slot || start->flags & START_PUBLIC_ONLY;
    core.holds_secret |= start->operation != CRUET_CORE_COMMAND_LOAD_PUBLIC;
    core.key_loaded = true;
    return STATUS_OK;
}

status_t job_start(const start_t *start, const instance_t *instance) {
    if (!is_well_formed(start, instance)) {
        return STATUS_MALFORMED;
    }
    cruet_core_command operation = start->operation;
    bool checks = operation == CRUET_CORE_COMMAND_CHECK;
    if (job.running || (checks && !signature.awaits_check) ||
        (!brings_key(operation) && !core.key_loaded)) {
        return STATUS_OUT_OF_TURN;
    }
    if (!checks) {
        wipe(&signature, sizeof signature);
    }
    status_t status = brings_key(operation) ? bind_key(start, instance) : STATUS_OK;
    if (status == STATUS_OK) {
        wipe(&job, sizeof job);
        job.running = true;
        job.hold = start->flags & START_HOLD;
        job.operation = operation;
        cruet_core_start(CORE, operation);
    }
    return status;
}

// The host is never asked for a secret while the key is a slot's: mixing its matrices with the
// stored seed would give the seed away.
static void open_item(cruet_core_item item) {
    job.item = item;
    job.item_begun = job.item_from_host = false;
    if (core.slot && (item == CRUET_CORE_ITEM_SEED || item == CRUET_CORE_ITEM_SECRET_KEY)) {
        job.input = (cruet_core_input){core.slot->seed, core.slot->seed_bytes, true};
    } else if (job.operation == CRUET_CORE_COMMAND_CHECK && item == CRUET_CORE_ITEM_SIGNATURE) {
        job.input = (cruet_core_input){signature.bytes, signature.length, true};
    } else {
        job.input = (cruet_core_input){NULL, 0, false};
        job.item_from_host = true;
    }
}

// Returns whether the core took anything.
static bool feed(void) {
    cruet_core_input before = job.input;
    cruet_core_send(CORE, &job.input);
    bool ended = before.last && !job.input.last;
    bool moved = ended || job.input.length != before.length;
    job.item_begun |= moved;
    if (ended) {
        job.item = CRUET_CORE_ITEM_NONE;
    }
    return moved;
}

static uint8_t parity_of(const uint8_t *bytes, size_t length) {
    uint8_t parity = 0;
    for (size_t i = 0; i < length; i++) {
        parity ^= bytes[i];
    }
    return parity;
}

// False if the core should not have sent this.
static bool route(const cruet_core_beat *beat, records_t *out) {
    if (job.operation == CRUET_CORE_COMMAND_SIGN) {
        if (beat->item != CRUET_CORE_ITEM_SIGNATURE ||
            signature.length + BEAT_BYTES > sizeof signature.bytes) {
            return false;
        }
        uint8_t *end = signature.bytes + signature.length;
        size_t count = cruet_core_unpack(beat, end);
        signature.parity ^= parity_of(end, count);
        signature.length += count;
        return true;
    }
    if (job.operation != CRUET_CORE_COMMAND_KEYGEN && job.operation != CRUET_CORE_COMMAND_EXPORT) {
        return false;
    }
    if (beat->item == CRUET_CORE_ITEM_PUBLIC_KEY || !core.public_only) {
        records_commit(out, cruet_core_unpack(beat, records_open(out, beat->item)));
    }
    return true;
}

static status_t finish(cruet_core_error error, records_t *out) {
    bool checked = job.operation == CRUET_CORE_COMMAND_CHECK;
    job.running = false;
    if (error == CRUET_CORE_ERROR_FAULT || error == CRUET_CORE_ERROR_INSTRUCTION ||
        (checked && error != CRUET_CORE_ERROR_NONE) ||
        parity_of(signature.bytes, signature.length) != signature.parity) {
        return STATUS_FAULT;
    }
    signature.awaits_check = job.hold && error == CRUET_CORE_ERROR_NONE;
    if (!signature.awaits_check) {
        if (error == CRUET_CORE_ERROR_NONE && signature.length) {
            records_add(out, CRUET_CORE_ITEM_SIGNATURE, signature.bytes, signature.length);
        }
        wipe(&signature, sizeof signature);
    }
    cruet_core_counters counters = cruet_core_get_counters(CORE);
    result_t result = {
        .status = cruet_core_read(CORE, CRUET_CORE_REG_STATUS),
        .cycles = counters.cycles,
        .control_cycles = counters.phases[CRUET_CORE_PHASE_CONTROL],
        .hash_cycles = counters.phases[CRUET_CORE_PHASE_HASH],
        .expansion_cycles = counters.phases[CRUET_CORE_PHASE_EXPANSION],
        .array_cycles = counters.phases[CRUET_CORE_PHASE_ARRAY],
        .solver_cycles = counters.phases[CRUET_CORE_PHASE_SOLVER],
        .wait_cycles_low = (uint32_t)counters.wait_cycles,
        .wait_cycles_high = (uint32_t)(counters.wait_cycles >> 32),
        .array_used = counters.array_used,
        .aes_used = counters.aes_used,
    };
    records_add(out, RECORD_RESULT, &result, sizeof result);
    return STATUS_OK;
}

// Moves beats both ways until the operation ends, the host has to act, or the core has been silent
// for a while. `moved` says whether any beat did.
static status_t pump(step_t *step, records_t *out, bool *moved) {
    cruet_core_beat beat;
    for (unsigned idle = 0; idle < IDLE_POLLS_PER_STEP && records_have_room(out); idle++) {
        cruet_core_status status = cruet_core_get_status(CORE);
        if (!status.busy) {
            step->state = STEP_DONE;
            return finish(status.error, out);
        }
        if (status.request_pending && (job.item == CRUET_CORE_ITEM_NONE || job.item_begun)) {
            open_item(status.request_item);
            if (job.item_from_host) {
                step->state = STEP_WANTS_ITEM;
                return STATUS_OK;
            }
        }
        size_t unsent = job.input.length;
        bool active = feed();
        if (job.item_from_host) {
            step->consumed += (uint16_t)(unsent - job.input.length);
        }
        while (records_have_room(out) && cruet_core_try_pop(CORE, &beat)) {
            active = route(&beat, out);
            wipe(&beat, sizeof beat);
            if (!active) {
                return STATUS_FAULT;
            }
        }
        if (active) {
            *moved = true;
            idle = 0;
        }
        if (job.item != CRUET_CORE_ITEM_NONE && !job.input.length && !job.input.last) {
            *moved = true; // it is the host that the core waits for
            break;
        }
    }
    bool wants_more = job.item != CRUET_CORE_ITEM_NONE && job.item_from_host;
    step->state = wants_more ? STEP_WANTS_MORE : STEP_BUSY;
    return STATUS_OK;
}

static status_t accept(const data_t *data, size_t length) {
    bool last = data->flags & DATA_LAST;
    if (data->flags & ~DATA_LAST || data->reserved || (!last && length % BEAT_BYTES)) {
        return STATUS_MALFORMED;
    }
    if (job.item == CRUET_CORE_ITEM_NONE || !job.item_from_host || data->item != job.item) {
        return STATUS_OUT_OF_TURN;
    }
    job.input = (cruet_core_input){(const uint8_t *)(data + 1), length, last};
    return STATUS_OK;
}

status_t job_step(const data_t *data, size_t length, frame_t *reply) {
    status_t status = !job.running ? STATUS_OUT_OF_TURN : data ? accept(data, length) : STATUS_OK;
    if (status != STATUS_OK) {
        return status;
    }
    step_t step = {0};
    frame_append(reply, &step, sizeof step);
    records_t out = {.frame = reply};
    uint32_t cycles_before = cruet_core_read(CORE, CRUET_CORE_REG_CYCLES);
    bool moved = false;
    status = pump(&step, &out, &moved);
    records_close(&out);
    if (job.item_from_host) { // the next request overwrites what is left of this one
        job.input = (cruet_core_input){NULL, 0, false};
    }
    step.item = job.item;
    step.cycles = cruet_core_read(CORE, CRUET_CORE_REG_CYCLES);
    copy_bytes(reply->payload.bytes, &step, sizeof step);

    if (moved || step.state == STEP_DONE || step.state == STEP_WANTS_ITEM) {
        job.cycles_at_last_beat = step.cycles;
    } else if (step.cycles == cycles_before ||
               step.cycles - job.cycles_at_last_beat > MAX_SILENT_CYCLES) {
        return STATUS_FAULT; // stuck, or running away
    }
    return status;
}

static bool becomes_idle(void) {
    for (uint32_t polls = 0; polls < POLLS_TO_STOP; polls++) {
        if (!cruet_core_get_status(CORE).busy) {
            return true;
        }
    }
    return false;
}

bool job_reset(bool always) {
    bool needs_wipe = always || core.holds_secret;
    if (job.running) {
        cruet_core_abort(CORE);
    }
    wipe(&job, sizeof job);
    wipe(&core, sizeof core);
    wipe(&signature, sizeof signature);
    if (!becomes_idle()) {
        return false;
    }
    if (needs_wipe) {
        cruet_core_start(CORE, CRUET_CORE_COMMAND_ZEROIZE);
    }
    return becomes_idle();
}
