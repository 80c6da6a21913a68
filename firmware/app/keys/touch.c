#include "keys/touch.h"

#include "platform.h"

enum {
    STEADY_MS = 20 // longer than a switch bounces
};

static touch_state_t state;
static uint32_t seen_at; // when the button was last up, or when it went down

touch_state_t touch_watch(uint32_t other_leds) {
    if (state == TOUCH_PRESSED) {
        return state; // asking again must not renew a press
    }
    unsigned steady = 0;
    for (unsigned ms = 0; ms < WATCH_MS; ms++) {
        platform_show(ms < WATCH_MS / 2 ? other_leds ^ LED_KEY : other_leds);
        platform_pause();
        steady = platform_button() == (state == TOUCH_AWAITS_PRESS) ? steady + 1 : 0;
        if (steady == STEADY_MS) {
            state = state == TOUCH_AWAITS_PRESS ? TOUCH_PRESSED : TOUCH_AWAITS_PRESS;
            break;
        }
    }
    seen_at = platform_milliseconds();
    return state;
}

bool touch_take(void) {
    bool pressed = state == TOUCH_PRESSED;
    touch_forget();
    return pressed;
}

void touch_forget(void) {
    state = TOUCH_AWAITS_RELEASE;
}

void touch_expire(void) {
    if (state != TOUCH_AWAITS_RELEASE && platform_milliseconds() - seen_at > TOUCH_MS) {
        touch_forget();
    }
}
