/* Times libcruet and liboqs side by side, and prints a JSON object a line.
 *
 *     peer BACKEND SECONDS INSTANCE...
 *
 * The two take turns, and each figure is the median of its turns. A libcruet turn includes opening
 * a context and drawing randomness from liboqs's source, since a liboqs call does the same work. */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <oqs/oqs.h>

#include "cruet.h"

enum {
    MESSAGE_BYTES = 32,
    MESSAGES = 16,
    MIN_TURNS = 9,
    MAX_TURNS = 4001,
    PEER_STACK = 64 << 20
};

typedef struct {
    const cruet_alg *alg;
    const char *backend;
    OQS_SIG *peer;
    void *workspace;
    size_t workspace_size;
    uint8_t *public_key, *secret_key, *signatures;
    uint8_t messages[MESSAGES][MESSAGE_BYTES];
} bench;

/* Returns whether it succeeded. */
typedef bool operation(bench *b, size_t message);

static uint8_t *signature(const bench *b, size_t message) {
    return b->signatures + message * b->peer->length_signature;
}

static cruet_ctx *open_context(const bench *b) {
    cruet_ctx *ctx = NULL;
    cruet_open(&ctx, b->workspace, b->workspace_size, b->alg, b->backend);
    return ctx;
}

static bool our_keygen(bench *b, size_t message) {
    uint8_t random[64];
    const size_t len = cruet_alg_param(b->alg, CRUET_PARAM_KEYGEN_RANDOM_BYTES);
    (void)message;
    OQS_randombytes(random, len);
    return !cruet_keygen(open_context(b), b->public_key, b->peer->length_public_key, b->secret_key,
                         b->peer->length_secret_key, random, len);
}

static bool our_sign(bench *b, size_t message) {
    uint8_t random[64];
    const size_t len = cruet_alg_param(b->alg, CRUET_PARAM_SIGN_RANDOM_BYTES);
    OQS_randombytes(random, len);
    cruet_ctx *ctx = open_context(b);
    cruet_absorb(ctx, b->messages[message], MESSAGE_BYTES);
    return !cruet_sign(ctx, signature(b, message), b->peer->length_signature, b->secret_key,
                       b->peer->length_secret_key, random, len);
}

static bool our_verify(bench *b, size_t message) {
    cruet_ctx *ctx = open_context(b);
    cruet_absorb(ctx, b->messages[message], MESSAGE_BYTES);
    return !cruet_verify(ctx, signature(b, message), b->peer->length_signature, b->public_key,
                         b->peer->length_public_key);
}

static bool peer_keygen(bench *b, size_t message) {
    (void)message;
    return !OQS_SIG_keypair(b->peer, b->public_key, b->secret_key);
}

static bool peer_sign(bench *b, size_t message) {
    size_t len;
    return !OQS_SIG_sign(b->peer, signature(b, message), &len, b->messages[message], MESSAGE_BYTES,
                         b->secret_key);
}

static bool peer_verify(bench *b, size_t message) {
    return !OQS_SIG_verify(b->peer, b->messages[message], MESSAGE_BYTES, signature(b, message),
                           b->peer->length_signature, b->public_key);
}

static void require(bool condition, const char *what, const char *name) {
    if (!condition) {
        fprintf(stderr, "peer: %s: %s failed\n", name, what);
        exit(1);
    }
}

/* Processor time, so that other programs on the machine count for less. */
static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A turn runs the operation twice and times the second, so neither side pays for the other's use
 * of the caches. */
static void compare(bench *b, const char *op, operation *ours, operation *peers, double seconds) {
    static double times[2][MAX_TURNS];
    operation *const sides[2] = {ours, peers};
    const char *name = cruet_alg_text(b->alg, CRUET_TEXT_NAME);
    const double end = microseconds() + seconds * 1e6;
    size_t turns = 0;
    for (; turns < MIN_TURNS || (turns < MAX_TURNS && microseconds() < end); turns++) {
        for (size_t side = 0; side < 2; side++) {
            require(sides[side](b, 2 * turns % MESSAGES), op, name);
            const double start = microseconds();
            require(sides[side](b, (2 * turns + 1) % MESSAGES), op, name);
            times[side][turns] = microseconds() - start;
        }
    }
    for (size_t side = 0; side < 2; side++)
        qsort(times[side], turns, sizeof **times, ascending);
    printf("{\"alg\": \"%s\", \"op\": \"%s\", \"backend\": \"%s\", \"ours_us\": %.2f, "
           "\"peer_us\": %.2f, \"turns\": %zu}\n",
           name, op, b->backend, times[0][turns / 2], times[1][turns / 2], turns);
    fflush(stdout);
}

static void measure(const char *name, const char *backend, double seconds) {
    bench b = {.backend = backend};
    require(!cruet_alg_find(&b.alg, name), "finding the instance", name);
    const char *peer_name = cruet_alg_text(b.alg, CRUET_TEXT_LIBOQS_NAME);
    require(peer_name && (b.peer = OQS_SIG_new(peer_name)), "finding it in liboqs", name);
    b.workspace_size = cruet_workspace_size(b.alg, CRUET_OP_ALL);
    b.workspace = malloc(b.workspace_size);
    b.public_key = malloc(b.peer->length_public_key);
    b.secret_key = malloc(b.peer->length_secret_key);
    b.signatures = malloc(MESSAGES * b.peer->length_signature);
    require(b.workspace && b.public_key && b.secret_key && b.signatures, "allocation", name);
    require(open_context(&b), "opening the back end", name);
    OQS_randombytes((uint8_t *)b.messages, sizeof b.messages);

    compare(&b, "keygen", our_keygen, peer_keygen, seconds);
    compare(&b, "sign", our_sign, peer_sign, seconds);
    compare(&b, "verify", our_verify, peer_verify, seconds);
    free(b.workspace);
    free(b.public_key);
    free(b.secret_key);
    free(b.signatures);
    OQS_SIG_free(b.peer);
}

static void *run(void *arguments) {
    char **argv = arguments;
    OQS_init();
    for (char **name = argv + 3; *name; name++)
        measure(*name, argv[1], atof(argv[2]));
    return NULL;
}

/* liboqs keeps whole expanded keys on the stack. */
int main(int argc, char **argv) {
    require(argc > 3, "reading the arguments", "BACKEND SECONDS INSTANCE...");
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PEER_STACK);
    require(!pthread_create(&thread, &attributes, run, argv), "starting a thread", argv[0]);
    return pthread_join(thread, NULL);
}
