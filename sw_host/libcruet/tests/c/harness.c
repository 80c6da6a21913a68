#include "harness.h"

static _Thread_local uint64_t state;

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}

void seed_random(uint64_t seed) {
    state = seed;
}

/* SplitMix64. */
static uint64_t random_word(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

size_t random_below(size_t limit) {
    return (size_t)(random_word() % limit);
}

buffer random_buffer(size_t len) {
    uint8_t *allocation = malloc(len + 1);
    CHECK(allocation);
    const buffer b = {allocation + 1, len};
    size_t at = 0;
    for (; at + 8 <= len; at += 8)
        memcpy(b.data + at, &(uint64_t){random_word()}, 8);
    memcpy(b.data + at, &(uint64_t){random_word()}, len - at);
    return b;
}

buffer copy_of(buffer original) {
    const buffer copy = random_buffer(original.len);
    memcpy(copy.data, BOTH(original));
    return copy;
}

buffer from_hex(const char *hex) {
    const buffer b = random_buffer(strlen(hex) / 2);
    for (size_t i = 0; i < b.len; i++)
        b.data[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
    return b;
}

void release(buffer b) {
    free(b.data - 1);
}

bool same(buffer a, buffer b) {
    return a.len == b.len && !memcmp(a.data, BOTH(b));
}

const cruet_alg *find(const char *name) {
    const cruet_alg *alg;
    CHECK_OK(cruet_alg_find(&alg, name));
    return alg;
}

buffer buffer_for(const cruet_alg *alg, cruet_param length) {
    return random_buffer(cruet_alg_param(alg, length));
}

session open_session(const cruet_alg *alg, const char *backend) {
    session s = {.alg = alg};
    s.seed = buffer_for(alg, CRUET_PARAM_KEYGEN_RANDOM_BYTES);
    s.salt = buffer_for(alg, CRUET_PARAM_SIGN_RANDOM_BYTES);
    s.message = random_buffer(1 + random_below(300));
    s.public_key = buffer_for(alg, CRUET_PARAM_PUBLIC_KEY_BYTES);
    s.secret_key = buffer_for(alg, CRUET_PARAM_SECRET_KEY_BYTES);
    s.signature = buffer_for(alg, CRUET_PARAM_SIGNATURE_BYTES);
    s.workspace = random_buffer(cruet_workspace_size(alg, CRUET_OP_ALL));
    CHECK_OK(cruet_open(&s.ctx, BOTH(s.workspace), alg, backend));
    return s;
}

void close_session(session *s) {
    const buffer all[] = {s->workspace,  s->seed,       s->salt,     s->message,
                          s->public_key, s->secret_key, s->signature};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        release(all[i]);
}

cruet_status keygen(session *s) {
    return cruet_keygen(s->ctx, BOTH(s->public_key), BOTH(s->secret_key), BOTH(s->seed));
}

cruet_status sign(session *s) {
    CHECK_OK(cruet_absorb(s->ctx, BOTH(s->message)));
    return cruet_sign(s->ctx, BOTH(s->signature), BOTH(s->secret_key), BOTH(s->salt));
}

cruet_status verify(session *s) {
    CHECK_OK(cruet_absorb(s->ctx, BOTH(s->message)));
    return cruet_verify(s->ctx, BOTH(s->signature), BOTH(s->public_key));
}
