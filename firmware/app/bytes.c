#include "bytes.h"

// Both ends of the link and both targets of this firmware are little-endian.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "frames are read in place");

static const uint32_t POLYNOMIAL = 0xedb88320; // bit-reversed, without x^32
static const uint32_t RECIPROCAL = 0xf7011641; // x^64 / polynomial, bit-reversed

// Barrett reduction by shifts. Keys pass through here, which rules out the usual table.
static uint32_t crc32_word(uint32_t word) {
    uint32_t quotient = 0, remainder = 0;
#pragma GCC unroll 32
    for (int bit = 0; bit < 32; bit++) {
        if (RECIPROCAL >> bit & 1) {
            quotient ^= word;
        }
        word <<= 1;
    }
#pragma GCC unroll 32
    for (int bit = 31; bit >= 0; bit--) {
        if (POLYNOMIAL >> bit & 1) {
            remainder ^= quotient;
        }
        quotient >>= 1;
    }
    return remainder;
}

uint32_t crc32_update(uint32_t crc, const void *data, size_t length) {
    const uint8_t *next = data;
    crc = ~crc;
    while (length > 0) {
        size_t step = is_aligned(next) && length >= sizeof(word_t) ? sizeof(word_t) : 1;
        if (step == 1) {
            crc = crc >> 8 ^ crc32_word((crc ^ *next) << 24);
        } else {
            crc = crc32_word(crc ^ *(const word_t *)next);
        }
        next += step;
        length -= step;
    }
    return ~crc;
}

void copy_bytes(void *to, const void *from, size_t length) {
    uint8_t *target = to;
    const uint8_t *source = from;
    for (size_t i = 0; i < length; i++) {
        target[i] = source[i];
    }
}

bool same_bytes(const void *a, const void *b, size_t length) {
    const volatile uint8_t *left = a, *right = b;
    uint8_t difference = 0;
    for (size_t i = 0; i < length; i++) {
        difference |= left[i] ^ right[i];
    }
    return difference == 0;
}

void wipe(void *data, size_t length) {
    volatile uint8_t *next = data;
    for (; is_aligned(data) && length >= sizeof(word_t); length -= sizeof(word_t)) {
        *(volatile word_t *)next = 0;
        next += sizeof(word_t);
    }
    while (length-- > 0) {
        *next++ = 0;
    }
}
