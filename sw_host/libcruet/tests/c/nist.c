/* nist ID MESSAGE RANDOM...
 *
 * Runs one instance through NIST's API. Each call of randombytes must ask for exactly the next hex
 * string. Prints the algorithm's name, then pk, sk and sm in hex, a line each. */
#include "cruet/nist.h"

#include "harness.h"

typedef struct {
    const char *id;
    size_t pk_bytes, sk_bytes, signature_bytes;
    const char *(*name)(void);
    int (*keypair)(unsigned char *, unsigned char *);
    int (*sign)(unsigned char *, unsigned long long *, const unsigned char *, unsigned long long,
                const unsigned char *);
    int (*open)(unsigned char *, unsigned long long *, const unsigned char *, unsigned long long,
                const unsigned char *);
    int (*signature)(unsigned char *, size_t *, const unsigned char *, size_t,
                     const unsigned char *);
    int (*verify)(const unsigned char *, size_t, const unsigned char *, size_t,
                  const unsigned char *);
} instance;

#define CRUET_INSTANCE(id, ...)                                                                    \
    {#id,                                                                                          \
     cruet_##id##_CRYPTO_PUBLICKEYBYTES,                                                           \
     cruet_##id##_CRYPTO_SECRETKEYBYTES,                                                           \
     cruet_##id##_CRYPTO_BYTES,                                                                    \
     cruet_##id##_crypto_algname,                                                                  \
     cruet_##id##_crypto_sign_keypair,                                                             \
     cruet_##id##_crypto_sign,                                                                     \
     cruet_##id##_crypto_sign_open,                                                                \
     cruet_##id##_crypto_sign_signature,                                                           \
     cruet_##id##_crypto_sign_verify},
static const instance instances[] = {
#include "cruet/instances.h"
    {0},
};

static char **draws;

int randombytes(unsigned char *out, unsigned long long len) {
    if (!*draws)
        return -1;
    const buffer draw = from_hex(*draws++);
    CHECK(draw.len == len);
    memcpy(out, BOTH(draw));
    release(draw);
    return 0;
}

static void print_hex(buffer b) {
    for (size_t i = 0; i < b.len; i++) {
        putchar_unlocked("0123456789ABCDEF"[b.data[i] >> 4]);
        putchar_unlocked("0123456789ABCDEF"[b.data[i] & 15]);
    }
    putchar('\n');
}

int main(int argc, char **argv) {
    CHECK(argc > 3);
    const instance *api = instances;
    for (; strcmp(api->id, argv[1]); api++)
        CHECK(api[1].id);
    const buffer m = from_hex(argv[2]), sm = random_buffer(m.len + api->signature_bytes);
    const buffer pk = random_buffer(api->pk_bytes), sk = random_buffer(api->sk_bytes);
    const buffer signature = random_buffer(api->signature_bytes);
    unsigned long long len;
    size_t signature_len;

    draws = argv + 3;
    CHECK(!api->keypair(pk.data, sk.data));
    char **const signing_draws = draws;
    CHECK(!api->signature(signature.data, &signature_len, BOTH(m), sk.data));
    CHECK(!api->verify(signature.data, signature_len, BOTH(m), pk.data));
    CHECK(api->verify(BOTH(signature), m.data, m.len - 1, pk.data) == -CRUET_ERROR_SIGNATURE);

    /* Signing and opening both work in place. */
    draws = signing_draws;
    memcpy(sm.data, BOTH(m));
    CHECK(!api->sign(sm.data, &len, sm.data, m.len, sk.data) && len == sm.len && !*draws);
    puts(api->name());
    print_hex(pk);
    print_hex(sk);
    print_hex(sm);
    CHECK(api->open(sm.data, &len, sm.data, sm.len - 1, pk.data) == -CRUET_ERROR_SIGNATURE && !len);
    CHECK(api->open(sm.data, &len, sm.data, signature.len - 1, pk.data) == -CRUET_ERROR_SIGNATURE);
    CHECK(!api->open(sm.data, &len, BOTH(sm), pk.data) && same(m, (buffer){sm.data, len}));
    CHECK(api->keypair(pk.data, sk.data) == -CRUET_ERROR_RANDOMNESS);
    return 0;
}
