// Times are differences of a counter that wraps after 49 days. That can only lengthen a wait.

#include "keys/pin_wait.h"

#include "link/protocol.h"
#include "platform.h"

enum {
    SHORTEST_MS = 1000,
    LONGEST_MS = 60000,
    MAX_DOUBLINGS = 6,
    // One doubling fades in this time. Were it less than LONGEST_MS, pauses would speed guessing.
    FADE_MS = 2 * LONGEST_MS,
};

static struct {
    uint32_t length; // 0 until the first wait begins
    uint32_t began;
    uint32_t doublings;
    uint32_t fading_since;
} wait;

void pin_wait_boot(void) {
    wait.length = wait.doublings = 0;
}

uint32_t pin_wait_left(void) {
    if (!wait.length) {
        pin_wait_restart(false);
    }
    uint32_t elapsed = platform_milliseconds() - wait.began;
    // The counter may have been about to tick when the wait began, hence one more.
    return elapsed > wait.length ? 0 : wait.length - elapsed + 1;
}

uint32_t pin_wait_watch(void) {
    uint32_t start = platform_milliseconds();
    while (pin_wait_left() && platform_milliseconds() - start < WATCH_MS) {
        platform_pause();
    }
    return pin_wait_left();
}

void pin_wait_restart(bool was_wrong) {
    uint32_t now = platform_milliseconds();
    while (wait.doublings && now - wait.fading_since >= FADE_MS) {
        wait.doublings--;
        wait.fading_since += FADE_MS;
    }
    if (was_wrong) {
        wait.doublings += wait.doublings < MAX_DOUBLINGS;
        wait.fading_since = now;
    }
    uint32_t doubled = (uint32_t)SHORTEST_MS << wait.doublings;
    wait.length = doubled < LONGEST_MS ? doubled : LONGEST_MS;
    wait.began = now;
}
