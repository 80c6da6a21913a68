// The firmware's platform when it is compiled for the host: the link is standard input and output.

#define _POSIX_C_SOURCE 200809L

#include "platform.h"

#include <poll.h>
#include <stdio.h>
#include <time.h>

#include "panel.h"

enum {
    TICK_MS = 200
};

static panel_t *current_panel(void) {
    static panel_t panel;
    static bool is_open;
    if (!is_open) {
        panel_open(&panel);
        is_open = true;
    }
    panel_read_events(&panel);
    return &panel;
}

bool platform_read(uint8_t *data, size_t length) {
    while (length) {
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        bool ready = poll(&input, 1, TICK_MS) > 0;
        firmware_tick();
        ssize_t count = ready ? read(STDIN_FILENO, data, length) : 0;
        if (ready && count <= 0) {
            return false;
        }
        data += count;
        length -= (size_t)count;
    }
    return true;
}

void platform_write(const uint8_t *data, size_t length) {
    fwrite(data, 1, length, stdout);
    fflush(stdout);
}

// A pipe has no speed.
void platform_set_baud(uint32_t baud) {
    (void)baud;
}

void platform_show(uint32_t leds) {
    (void)leds;
}

const uint8_t *platform_secret(void) {
    return current_panel()->secret;
}

uint32_t platform_milliseconds(void) {
    const panel_t *panel = current_panel();
    struct timespec now = {0, 0};
    if (!panel->clock_stopped) {
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
    return (uint32_t)now.tv_sec * 1000 + (uint32_t)(now.tv_nsec / 1000000) + panel->skipped_ms;
}

void platform_pause(void) {
    panel_t *panel = current_panel();
    if (panel->clock_stopped) {
        panel->skipped_ms++;
    } else {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

bool platform_button(void) {
    return panel_button(current_panel());
}

// This stack is the simulator's, and ends with it.
void platform_wipe_stack(void) {
}
