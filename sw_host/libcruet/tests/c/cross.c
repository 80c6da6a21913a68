/* cross BACKEND INSTANCE: fresh keys and signatures go from libcruet to liboqs, and back. */
#include <pthread.h>

#include <oqs/oqs.h>

#include "harness.h"

enum {
    PEER_STACK = 64 << 20
};

static bool peer_accepts(const OQS_SIG *peer, const session *s) {
    return !OQS_SIG_verify(peer, BOTH(s->message), BOTH(s->signature), s->public_key.data);
}

static void sign_both_ways(const OQS_SIG *peer, session *s) {
    CHECK_OK(sign(s));
    CHECK(peer_accepts(peer, s));
    s->message.data[0] ^= 1;
    CHECK(!peer_accepts(peer, s));
    size_t len;
    CHECK(!OQS_SIG_sign(peer, s->signature.data, &len, BOTH(s->message), s->secret_key.data));
    CHECK(len == s->signature.len);
    CHECK_OK(verify(s));
}

static void *run(void *arguments) {
    char **argv = arguments;
    session s = open_session(find(argv[2]), argv[1]);
    OQS_init();
    OQS_SIG *peer = OQS_SIG_new(cruet_alg_text(s.alg, CRUET_TEXT_LIBOQS_NAME));
    CHECK(peer && peer->length_public_key == s.public_key.len &&
          peer->length_secret_key == s.secret_key.len);
    OQS_randombytes(BOTH(s.seed));
    OQS_randombytes(BOTH(s.salt));
    CHECK_OK(keygen(&s));
    sign_both_ways(peer, &s);

    CHECK(!OQS_SIG_keypair(peer, s.public_key.data, s.secret_key.data));
    sign_both_ways(peer, &s);
    const buffer derived = random_buffer(s.public_key.len);
    CHECK_OK(cruet_public_key(s.ctx, BOTH(derived), BOTH(s.secret_key)));
    CHECK(same(derived, s.public_key));
    return NULL;
}

/* liboqs keeps whole expanded keys on the stack. */
int main(int argc, char **argv) {
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(argc == 3 && !pthread_attr_init(&attributes) &&
          !pthread_attr_setstacksize(&attributes, PEER_STACK));
    CHECK(!pthread_create(&thread, &attributes, run, argv));
    return pthread_join(thread, NULL);
}
