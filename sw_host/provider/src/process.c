#include "process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static _Atomic uint32_t generation;
static bool counting;

static void count_a_fork(void) {
    generation++;
}

static void begin_counting(void) {
    counting = pthread_atfork(NULL, NULL, count_a_fork) == 0;
}

bool process_count_forks(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    return pthread_once(&once, begin_counting) == 0 && counting;
}

/* The id is there for `_Fork` and `clone`, which run no handler. */
uint64_t process_identity(void) {
    return (uint64_t)generation << 32 | (uint32_t)getpid();
}
