#include "commands.h"

#include "job.h"
#include "platform.h"
#include "selftest.h"
#include "slots.h"

static bool in_service; // the core passed its last self-test, and responds
static bool fault_seen; // since the last ZEROIZE or SELFTEST

static void reset_job(bool always_wipe) {
    in_service = job_reset(always_wipe) && in_service;
}

static void zeroize(void) {
    slots_erase_all();
    reset_job(true);
}

static status_t selftest(void) {
    in_service = cruet_core_probe(CORE) && job_reset(false) && selftest_passes();
    fault_seen = false;
    if (!in_service) {
        zeroize();
    }
    return in_service ? STATUS_OK : STATUS_OUT_OF_SERVICE;
}

static status_t info(frame_t *reply) {
    const info_t facts = {
        .clock_hz = CLOCK_HZ,
        .core_version = cruet_core_read(CORE, CRUET_CORE_REG_VERSION),
        .core_geometry = cruet_core_read(CORE, CRUET_CORE_REG_GEOMETRY),
        .core_depth = cruet_core_read(CORE, CRUET_CORE_REG_DEPTH),
        .max_payload = MAX_PAYLOAD,
        .slots = SLOT_COUNT,
        .in_service = in_service,
        .build = BUILD_NAME,
        .firmware_hash = FIRMWARE_HASH,
    };
    frame_append(reply, &facts, sizeof facts);
    return STATUS_OK;
}

static status_t start(const uint8_t *payload, size_t length, frame_t *reply) {
    bool has_instance = length == sizeof(start_t) + sizeof(instance_t);
    if (length != sizeof(start_t) && !has_instance) {
        return STATUS_MALFORMED;
    }
    if (!in_service) {
        return STATUS_OUT_OF_SERVICE;
    }
    const start_t *request = (const start_t *)payload;
    status_t status = job_start(request, has_instance ? (const instance_t *)(request + 1) : NULL);
    return status == STATUS_OK ? job_step(NULL, 0, reply) : status;
}

static status_t run_bare(command_t command, frame_t *reply) {
    switch (command) {
    case COMMAND_CLOSE:
        commands_end_session();
        return STATUS_OK;
    case COMMAND_INFO:
        return info(reply);
    case COMMAND_POLL:
        return job_step(NULL, 0, reply);
    case COMMAND_SLOT_LIST:
        slots_list(reply);
        return STATUS_OK;
    case COMMAND_ZEROIZE:
        zeroize();
        fault_seen = false;
        return in_service ? STATUS_OK : STATUS_OUT_OF_SERVICE;
    case COMMAND_SELFTEST:
        return selftest();
    default:
        return STATUS_UNKNOWN_COMMAND;
    }
}

// The core may hold a slot's old key, so it is reset before the slot changes.
static status_t run(command_t command, const uint8_t *payload, size_t length, frame_t *reply) {
    switch (command) {
    case COMMAND_START:
        return start(payload, length, reply);
    case COMMAND_DATA:
        if (length < sizeof(data_t)) {
            return STATUS_MALFORMED;
        }
        return job_step((const data_t *)payload, length - sizeof(data_t), reply);
    case COMMAND_SLOT_STORE:
        if (length != sizeof(slot_store_t)) {
            return STATUS_MALFORMED;
        }
        reset_job(false);
        return in_service ? slots_store((const slot_store_t *)payload) : STATUS_OUT_OF_SERVICE;
    case COMMAND_SLOT_ERASE:
        if (length != 1) {
            return STATUS_MALFORMED;
        }
        reset_job(false);
        return slots_erase(payload[0]);
    default:
        if (command < COMMAND_CLOSE || command > COMMAND_SELFTEST) {
            return STATUS_UNKNOWN_COMMAND;
        }
        return length ? STATUS_MALFORMED : run_bare(command, reply);
    }
}

status_t commands_run(const frame_t *request, frame_t *reply) {
    const frame_header_t *header = &request->header;
    status_t status = run(header->code, request->payload.bytes, header->length, reply);
    if (status == STATUS_FAULT) {
        frame_wipe(reply);
        zeroize();
        fault_seen = true;
    }
    return status;
}

void commands_boot(void) {
    slots_erase_all();
    selftest();
}

void commands_end_session(void) {
    reset_job(false);
}

uint32_t commands_leds(void) {
    return (in_service ? LED_READY : 0) | (slots_in_use() ? LED_KEY : 0) |
           (fault_seen || !in_service ? LED_FAULT : 0);
}
