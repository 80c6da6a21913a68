/* residue BACKEND INSTANCE: what an operation leaves on the stack is the same for any two keys. */
#include <pthread.h>

#include "harness.h"

enum {
    STACK_BYTES = 128 * 1024,
    OWN_FRAME_BYTES = 64
};

static _Alignas(4096) uint8_t stack[STACK_BYTES];
static uint8_t left_behind[STACK_BYTES];
static cruet_status (*operation)(session *);

static void *work(void *s) {
    CHECK_OK(operation(s));
    /* No call may come in between, or it would write on what is being copied. */
    const volatile uint8_t *from = stack;
    const size_t used = (size_t)((uint8_t *)__builtin_frame_address(0) - stack) - OWN_FRAME_BYTES;
    for (size_t i = 0; i < used; i++)
        left_behind[i] = from[i];
    return NULL;
}

static buffer residue(session *s) {
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, 0, sizeof stack);
    CHECK(!pthread_attr_init(&attributes) &&
          !pthread_attr_setstack(&attributes, stack, sizeof stack));
    CHECK(!pthread_create(&thread, &attributes, work, s) && !pthread_join(thread, NULL));
    return copy_of((buffer){left_behind, sizeof left_behind});
}

static void check(cruet_status (*checked)(session *), session *s) {
    buffer residues[2];
    operation = checked;
    for (int i = 0; i < 2; i++) {
        s->seed.data[0] ^= 1;
        CHECK_OK(keygen(s));
        CHECK_OK(sign(s));
        residues[i] = residue(s);
    }
    CHECK(same(residues[0], residues[1]));
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    session s = open_session(find(argv[2]), argv[1]);
    check(keygen, &s);
    check(sign, &s);
    return 0;
}
