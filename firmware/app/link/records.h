// The records at the end of a reply. Runs of bytes of one kind share a record.
#ifndef FIRMWARE_RECORDS_H
#define FIRMWARE_RECORDS_H

#include "link/frame.h"

// Start with `frame` set and the rest zero.
typedef struct {
    frame_t *frame;
    uint8_t *header; // of the open record, or null
    uint8_t kind;
} records_t;

// Whether one more beat fits, with the operation's result after it.
static inline bool records_have_room(const records_t *records) {
    const size_t needed = 2 * sizeof(record_t) + BEAT_BYTES + sizeof(result_t);
    return records->frame->header.length <= MAX_PAYLOAD - needed;
}

// Where the next bytes of this kind go. Write them, then commit them.
uint8_t *records_open(records_t *records, uint8_t kind);

static inline void records_commit(records_t *records, size_t length) {
    records->frame->header.length += (uint16_t)length;
}

void records_add(records_t *records, uint8_t kind, const void *data, size_t length);

// Must come before the frame is sent.
void records_close(records_t *records);

#endif
