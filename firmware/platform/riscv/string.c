// The compiler calls these to copy and clear structures. They are all that is needed of a libc.

#include "bytes.h"

void *memcpy(void *to, const void *from, size_t length) {
    copy_bytes(to, from, length);
    return to;
}

void *memset(void *to, int value, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((uint8_t *)to)[i] = (uint8_t)value;
    }
    return to;
}
