// The firmware's platform when it is compiled for the host: the link is standard input and output.

#include "platform.h"

#include <stdio.h>

bool platform_read(uint8_t *data, size_t length) {
    return fread(data, 1, length, stdin) == length;
}

void platform_write(const uint8_t *data, size_t length) {
    fwrite(data, 1, length, stdout);
    fflush(stdout);
}

void platform_show(uint32_t leds) {
    (void)leds;
}

// This stack is the simulator's, and ends with it.
void platform_wipe_stack(void) {
}
