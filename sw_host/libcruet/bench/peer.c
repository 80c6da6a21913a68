/* Times libcruet and liboqs side by side, and prints a JSON object a line.
 *
 *     peer BACKEND SECONDS INSTANCE...
 *
 * The two take turns, and each figure is the median of its turns. A libcruet turn includes opening
 * a context and drawing randomness from liboqs's source, since a liboqs call does the same work. */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <stdlib.h>

#include <oqs/oqs.h>

#include "cruet.h"
#include "turns.h"

enum {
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

static uint8_t *signature(const bench *b, size_t message) {
    return b->signatures + message * b->peer->length_signature;
}

static cruet_ctx *open_context(const bench *b) {
    cruet_ctx *ctx = NULL;
    cruet_open(&ctx, b->workspace, b->workspace_size, b->alg, b->backend);
    return ctx;
}

static bool our_keygen(void *state, size_t message) {
    bench *b = state;
    uint8_t random[64];
    const size_t len = cruet_alg_param(b->alg, CRUET_PARAM_KEYGEN_RANDOM_BYTES);
    (void)message;
    OQS_randombytes(random, len);
    return !cruet_keygen(open_context(b), b->public_key, b->peer->length_public_key, b->secret_key,
                         b->peer->length_secret_key, random, len);
}

static bool our_sign(void *state, size_t message) {
    bench *b = state;
    uint8_t random[64];
    const size_t len = cruet_alg_param(b->alg, CRUET_PARAM_SIGN_RANDOM_BYTES);
    OQS_randombytes(random, len);
    cruet_ctx *ctx = open_context(b);
    cruet_absorb(ctx, b->messages[message], MESSAGE_BYTES);
    return !cruet_sign(ctx, signature(b, message), b->peer->length_signature, b->secret_key,
                       b->peer->length_secret_key, random, len);
}

static bool our_verify(void *state, size_t message) {
    bench *b = state;
    cruet_ctx *ctx = open_context(b);
    cruet_absorb(ctx, b->messages[message], MESSAGE_BYTES);
    return !cruet_verify(ctx, signature(b, message), b->peer->length_signature, b->public_key,
                         b->peer->length_public_key);
}

static bool peer_keygen(void *state, size_t message) {
    bench *b = state;
    (void)message;
    return !OQS_SIG_keypair(b->peer, b->public_key, b->secret_key);
}

static bool peer_sign(void *state, size_t message) {
    bench *b = state;
    size_t len;
    return !OQS_SIG_sign(b->peer, signature(b, message), &len, b->messages[message], MESSAGE_BYTES,
                         b->secret_key);
}

static bool peer_verify(void *state, size_t message) {
    bench *b = state;
    return !OQS_SIG_verify(b->peer, b->messages[message], MESSAGE_BYTES, signature(b, message),
                           b->peer->length_signature, b->public_key);
}

static void measure(const char *name, const char *backend, double seconds) {
    bench b = {.backend = backend};
    require(!cruet_alg_find(&b.alg, name), "finding the instance", name);
    /* A set has one name in both rounds, and this liboqs has only round 2. */
    require(cruet_alg_param(b.alg, CRUET_PARAM_ROUND) == 2, "finding its round in liboqs", name);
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

    compare(name, "keygen", backend, (side){our_keygen, &b}, (side){peer_keygen, &b}, seconds);
    compare(name, "sign", backend, (side){our_sign, &b}, (side){peer_sign, &b}, seconds);
    compare(name, "verify", backend, (side){our_verify, &b}, (side){peer_verify, &b}, seconds);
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
