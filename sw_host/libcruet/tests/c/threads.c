/* threads BACKEND INSTANCE: several threads at once, each on a 128 KB stack, get the same bytes. */
#include <pthread.h>

#include "harness.h"

enum {
    THREADS = 3,
    STACK_BYTES = 128 * 1024,
    GUARD_BYTES = 8 << 20
};

static pthread_barrier_t start;
static const char *backend, *name;

static void *work(void *result) {
    session *s = result;
    pthread_barrier_wait(&start);
    *s = open_session(find(name), backend);
    CHECK_OK(keygen(s));
    CHECK_OK(sign(s));
    CHECK_OK(verify(s));
    return NULL;
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    backend = argv[1];
    name = argv[2];
    pthread_attr_t attributes;
    pthread_t threads[THREADS];
    session sessions[THREADS];
    /* The guard is wide so that no large frame can step over it. */
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_BYTES) &&
          !pthread_attr_setguardsize(&attributes, GUARD_BYTES));
    CHECK(!pthread_barrier_init(&start, NULL, THREADS));
    for (int i = 0; i < THREADS; i++)
        CHECK(!pthread_create(&threads[i], &attributes, work, &sessions[i]));
    for (int i = 0; i < THREADS; i++) {
        CHECK(!pthread_join(threads[i], NULL));
        CHECK(same(sessions[i].public_key, sessions[0].public_key));
        CHECK(same(sessions[i].signature, sessions[0].signature));
    }
    return 0;
}
