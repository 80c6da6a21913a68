#include <string.h>

#include "cruet.h"

void cruet_wipe(void *memory, size_t size) {
    /* The compiler cannot know what a volatile pointer calls, so the call stays. */
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    if (memory)
        fill(memory, 0, size);
}
