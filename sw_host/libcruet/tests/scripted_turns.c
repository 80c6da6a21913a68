/* scripted_turns [fail]: runs bench/turns.c on two sides that do nothing but advance its clock.
 *
 * The timed run of turn t takes a side's `base` microseconds plus the square of 7 t mod 17, so 17
 * turns have each of 0, 1, 4 ... 256 once, out of order. A run that only warms the caches takes far
 * longer. With `fail`, the peer's operation fails. */
#define _POSIX_C_SOURCE 200809L

#include <time.h>

#include "../bench/turns.h"

enum {
    WARMING = 10000
};

typedef struct {
    long base, runs;
    bool succeeds;
} script;

static long microseconds;

int clock_gettime(clockid_t clock, struct timespec *now) {
    (void)clock;
    *now = (struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000};
    return 0;
}

static bool pass_time(void *state, size_t message) {
    script *s = state;
    const long turn = s->runs / 2, root = 7 * turn % 17;
    const bool timed = s->runs++ % 2;
    microseconds += timed ? s->base + root * root : WARMING;
    return s->succeeds && message < MESSAGES;
}

int main(int argc, char **argv) {
    script ours = {1000, 0, true}, peer = {3000, 0, argc == 1};
    (void)argv;
    compare("instance", "sign", "scripted", (side){pass_time, &ours}, (side){pass_time, &peer}, 0);
    return 0;
}
