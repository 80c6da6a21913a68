#include "link/records.h"

#include "bytes.h"

static uint8_t *end_of(frame_t *frame) {
    return frame->payload.bytes + frame->header.length;
}

uint8_t *records_open(records_t *records, uint8_t kind) {
    if (!records->header || records->kind != kind) {
        records_close(records);
        records->header = end_of(records->frame);
        records->kind = kind;
        records_commit(records, sizeof(record_t));
    }
    return end_of(records->frame);
}

void records_add(records_t *records, uint8_t kind, const void *data, size_t length) {
    records_open(records, kind);
    frame_append(records->frame, data, length);
}

void records_close(records_t *records) {
    if (records->header) {
        const uint8_t *first = records->header + sizeof(record_t);
        record_t header = {records->kind, 0, (uint16_t)(end_of(records->frame) - first)};
        copy_bytes(records->header, &header, sizeof header);
        records->header = NULL;
    }
}
