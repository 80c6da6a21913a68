/* answers BACKEND INSTANCE {SEED MESSAGE SALT}...
 *
 * For each triple of hex strings, writes the public key, the secret key, the signature and one byte
 * of attempts. The message goes in by random pieces, and the signature must verify. With no
 * arguments, lists the back ends. */
#include "harness.h"

static void replace(buffer *b, const char *hex) {
    release(*b);
    *b = from_hex(hex);
}

static void answer(session *s, char **triple, bool new_key) {
    replace(&s->seed, triple[0]);
    replace(&s->message, triple[1]);
    replace(&s->salt, triple[2]);
    if (new_key)
        CHECK_OK(keygen(s));
    for (size_t at = 0, piece; at < s->message.len; at += piece) {
        piece = random_below(s->message.len - at + 1);
        CHECK_OK(cruet_absorb(s->ctx, s->message.data + at, piece));
    }
    CHECK_OK(cruet_sign(s->ctx, BOTH(s->signature), BOTH(s->secret_key), BOTH(s->salt)));
    CHECK_OK(verify(s));
    fwrite(s->public_key.data, 1, s->public_key.len, stdout);
    fwrite(s->secret_key.data, 1, s->secret_key.len, stdout);
    fwrite(s->signature.data, 1, s->signature.len, stdout);
    putchar((int)cruet_attempts(s->ctx));
}

int main(int argc, char **argv) {
    if (argc == 1) {
        for (size_t i = 0; cruet_backend_at(i); i++)
            puts(cruet_backend_at(i));
        return 0;
    }
    CHECK(argc % 3 == 0);
    session s = open_session(find(argv[2]), argv[1]);
    CHECK(!strcmp(cruet_backend(s.ctx), argv[1]));
    for (int i = 3; i < argc; i += 3)
        answer(&s, argv + i, i == 3 || strcmp(argv[i], argv[i - 3]));
    close_session(&s);
    return 0;
}
