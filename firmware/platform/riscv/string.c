// The compiler calls these to copy and clear structures. They are all that is needed of a libc.
// It makes those calls after link-time optimisation has dropped whatever is not marked as used.

#include "bytes.h"

__attribute__((used)) void *memcpy(void *to, const void *from, size_t length) {
    copy_bytes(to, from, length);
    return to;
}

__attribute__((used)) void *memset(void *to, int value, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((uint8_t *)to)[i] = (uint8_t)value;
    }
    return to;
}
