// Byte-string helpers whose timing depends only on lengths.
#ifndef FIRMWARE_BYTES_H
#define FIRMWARE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word_t;

static inline bool is_aligned(const void *address) {
    return (uintptr_t)address % sizeof(word_t) == 0;
}

// The CRC-32 of zlib. Pass 0, or the result for the bytes that came before.
uint32_t crc32_update(uint32_t crc, const void *data, size_t length);

void copy_bytes(void *to, const void *from, size_t length);

bool same_bytes(const void *a, const void *b, size_t length);

// Zeroes memory in a way that the compiler cannot leave out.
void wipe(void *data, size_t length);

#endif
