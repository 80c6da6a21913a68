// KMAC256 of NIST SP 800-185, with a 256-bit key. Its timing depends only on lengths.
#ifndef FIRMWARE_KMAC_H
#define FIRMWARE_KMAC_H

#include <stddef.h>
#include <stdint.h>

enum {
    KMAC_KEY_BYTES = 32,
    KMAC_RATE = 136,
};

typedef struct {
    union {
        uint64_t lanes[25];
        uint8_t bytes[200];
    };
    size_t position;
} kmac_t;

// `purpose` is the customisation string.
void kmac_begin(kmac_t *kmac, const uint8_t key[KMAC_KEY_BYTES], const char *purpose);

void kmac_absorb(kmac_t *kmac, const void *data, size_t length);

// `length` is at most KMAC_RATE. Wipes `kmac`.
void kmac_finish(kmac_t *kmac, uint8_t *output, size_t length);

#endif
