#include "jobs/batch.h"

#include "bytes.h"
#include "jobs/held.h"
#include "jobs/job.h"

typedef struct {
    bool hashed;
    cruet_core_input fixed, message;
} entry_t;

typedef struct {
    const batch_t *batch;
    const uint8_t *next, *end;
} entries_t;

// False at the end, or at an entry that is cut short.
static inline bool take_entry(entries_t *entries, entry_t *entry) {
    uint16_t word;
    size_t left = (size_t)(entries->end - entries->next), fixed = entries->batch->fixed_bytes;
    if (left < sizeof word) {
        return false;
    }
    word = (uint16_t)(entries->next[0] | entries->next[1] << 8);
    size_t length = word & WORD_NUMBER;
    if (left < sizeof word + fixed + length) {
        return false;
    }
    const uint8_t *first = entries->next + sizeof word;
    *entry = (entry_t){word & WORD_HASHED, {first, fixed, true}, {first + fixed, length, true}};
    entries->next = first + fixed + length;
    return true;
}

static bool signs(const batch_t *batch) {
    return batch->operation == CRUET_CORE_COMMAND_SIGN;
}

static bool is_well_formed(entries_t entries) {
    const batch_t *batch = entries.batch;
    entry_t entry;
    while (take_entry(&entries, &entry)) {
    }
    return entries.next == entries.end && !batch->reserved &&
           (signs(batch) || batch->operation == CRUET_CORE_COMMAND_VERIFY);
}

// Any signature is then in held.h.
static status_t run_entry(const batch_t *batch, const entry_t *entry, outcome_t *outcome) {
    static job_inputs_t inputs; // not on the stack, where clearing it would cost every entry
    inputs[CRUET_CORE_ITEM_RANDOM] = inputs[CRUET_CORE_ITEM_SIGNATURE] = entry->fixed;
    inputs[CRUET_CORE_ITEM_MESSAGE] = inputs[CRUET_CORE_ITEM_DIGEST] = entry->message;
    start_t start = {.operation = batch->operation};
    if (entry->hashed) {
        start.operation =
            signs(batch) ? CRUET_CORE_COMMAND_SIGN_HASHED : CRUET_CORE_COMMAND_VERIFY_HASHED;
    }
    status_t status = job_run(&start, inputs, &outcome->result);
    outcome->signature_bytes = (uint32_t)held_length();
    return status;
}

// In a run of like messages only the waits differ, and the rest is not worth its 52 bytes.
static void append_outcome(frame_t *reply, const outcome_t *outcome, outcome_t *last) {
    last->result.wait_cycles_low = outcome->result.wait_cycles_low;
    bool repeats = reply->header.length && outcome->result.wait_cycles_low <= WORD_NUMBER &&
                   same_bytes(outcome, last, sizeof *last);
    uint16_t word = repeats ? (uint16_t)outcome->result.wait_cycles_low : WORD_HAS_OUTCOME;
    frame_append(reply, &word, sizeof word);
    if (!repeats) {
        frame_append(reply, outcome, sizeof *outcome);
        *last = *outcome;
    }
    frame_append(reply, held_bytes(), held_length());
}

static bool has_room(const frame_t *reply, size_t signature_bytes) {
    size_t needed = sizeof(uint16_t) + sizeof(outcome_t) + signature_bytes;
    return reply->header.length + needed <= MAX_PAYLOAD;
}

status_t batch_run(const frame_t *request, frame_t *reply) {
    const batch_t *batch = (const batch_t *)request->payload.bytes;
    entries_t entries = {batch, (const uint8_t *)(batch + 1),
                         request->payload.bytes + request->header.length};
    if (!is_well_formed(entries)) {
        return STATUS_MALFORMED;
    }
    entry_t entry;
    outcome_t outcome, last = {0};
    while (has_room(reply, last.signature_bytes) && take_entry(&entries, &entry)) {
        status_t status = run_entry(batch, &entry, &outcome);
        // The length is a guess until there has been a signature; one that does not fit is dropped.
        bool fits = status == STATUS_OK && has_room(reply, held_length());
        if (fits) {
            append_outcome(reply, &outcome, &last);
        }
        held_wipe();
        if (!fits) {
            return status == STATUS_FAULT || !reply->header.length ? status : STATUS_OK;
        }
    }
    return STATUS_OK;
}
