// Framing: a header, a bounded payload and a CRC-32. See docs/protocol.md.
#ifndef FIRMWARE_FRAME_H
#define FIRMWARE_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "link/protocol.h"

typedef struct {
    frame_header_t header;
    // The checksum follows the last byte of the payload. The union aligns it for any structure.
    union {
        uint8_t bytes[MAX_PAYLOAD + sizeof(uint32_t)];
        uint32_t words[MAX_PAYLOAD / sizeof(uint32_t) + 1];
    } payload;
} frame_t;

// Waits for an intact frame, dropping all else. False if the port closed first.
bool frame_receive(frame_t *frame);

// Fills in the magic, version and checksum, and sends the frame.
void frame_send(frame_t *frame);

// Appends `length` bytes to the payload. The caller has checked that they fit.
void frame_append(frame_t *frame, const void *data, size_t length);

void frame_wipe(frame_t *frame);

#endif
