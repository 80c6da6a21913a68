#include "link/frame.h"

#include "bytes.h"
#include "platform.h"

static uint32_t checksum(const frame_t *frame) {
    return crc32_update(0, frame, sizeof frame->header + frame->header.length);
}

static bool find_magic(uint8_t magic[2]) {
    magic[1] = 0;
    do {
        magic[0] = magic[1];
        if (!platform_read(&magic[1], 1)) {
            return false;
        }
    } while (magic[0] != MAGIC_0 || magic[1] != MAGIC_1);
    return true;
}

bool frame_receive(frame_t *frame) {
    frame_header_t *header = &frame->header;
    const size_t magic = sizeof header->magic;
    while (find_magic(header->magic) &&
           platform_read((uint8_t *)header + magic, sizeof *header - magic)) {
        uint32_t received;
        if (header->length > MAX_PAYLOAD) {
            continue;
        }
        if (!platform_read(frame->payload.bytes, header->length + sizeof received)) {
            break;
        }
        copy_bytes(&received, frame->payload.bytes + header->length, sizeof received);
        if (received == checksum(frame)) {
            return true;
        }
        frame_wipe(frame);
    }
    return false;
}

void frame_send(frame_t *frame) {
    frame_header_t *header = &frame->header;
    header->magic[0] = MAGIC_0;
    header->magic[1] = MAGIC_1;
    header->version = PROTOCOL_VERSION;
    uint32_t crc = checksum(frame);
    copy_bytes(frame->payload.bytes + header->length, &crc, sizeof crc);
    platform_write((const uint8_t *)frame, sizeof *header + header->length + sizeof crc);
}

void frame_append(frame_t *frame, const void *data, size_t length) {
    copy_bytes(frame->payload.bytes + frame->header.length, data, length);
    frame->header.length += (uint16_t)length;
}

void frame_wipe(frame_t *frame) {
    wipe(frame->payload.bytes, frame->header.length + sizeof(uint32_t));
    frame->header.length = 0;
}
