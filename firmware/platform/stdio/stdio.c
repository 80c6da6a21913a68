// The part of the platform that every firmware with an operating system shares: the link is
// standard input and output. The secret, the button and the clock come from another file.

#define _DEFAULT_SOURCE

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "bytes.h"
#include "link/protocol.h"
#include "platform.h"

enum {
    TICK_MS = 200,
    // The firmware fits the SoC's 24 KB of RAM, stack and all. The rest is for wider registers,
    // the C library, and the registers that the kernel saves on the stack for a signal.
    STACK_BYTES = 64 * 1024,
};

static uint32_t checksum;

bool platform_read(uint8_t *data, size_t length) {
    while (length) {
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        bool ready = poll(&input, 1, TICK_MS) > 0;
        firmware_tick();
        ssize_t count = ready ? read(STDIN_FILENO, data, length) : 0;
        if (ready && count <= 0) {
            return false;
        }
        checksum = crc32_update(checksum, data, (size_t)count);
        data += count;
        length -= (size_t)count;
    }
    return true;
}

// Not fwrite, whose buffer would keep a copy of an exported key. If the host has gone, the next
// read says so.
void platform_write(const uint8_t *data, size_t length) {
    checksum = crc32_update(checksum, data, length);
    while (length) {
        ssize_t count = write(STDOUT_FILENO, data, length);
        if (count >= 0) {
            data += count;
            length -= (size_t)count;
        } else if (errno != EINTR) {
            return;
        }
    }
}

uint32_t platform_take_checksum(void) {
    static const uint8_t magic[] = {MAGIC_0, MAGIC_1};
    uint32_t taken = checksum;
    checksum = crc32_update(0, magic, sizeof magic);
    return taken;
}

// A pipe has no speed.
void platform_set_baud(uint32_t baud) {
    (void)baud;
}

void platform_show(uint32_t leds) {
    (void)leds;
}

// The array lies where the frames of the caller's earlier calls were. Only this frame's few words
// of padding are above it, where those calls saved the caller's own registers.
__attribute__((noinline)) void platform_wipe_stack(void) {
    uint8_t below[STACK_BYTES];
    explicit_bzero(below, sizeof below);
}
