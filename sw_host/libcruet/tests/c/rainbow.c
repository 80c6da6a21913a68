/* What Rainbow's vectors do not reach. Usage: rainbow sha2, or rainbow BACKEND INSTANCE. */
#include "cruet/rainbow.h"
#include "harness.h"
#include "rainbow/generator.h"
#include "rainbow/linear.h"
#include "rainbow/sha2.h"

/* Writes each digest of 0, 1, 2, ... for every length up to 300, absorbed in random pieces. */
static void print_digests(void) {
    uint8_t message[300], digest[64];
    for (size_t i = 0; i < sizeof message; i++)
        message[i] = (uint8_t)i;
    for (size_t digest_bytes = 32; digest_bytes <= 64; digest_bytes += 16) {
        for (size_t len = 0; len <= sizeof message; len++) {
            cruet_sha2 sha;
            cruet_sha2_begin(&sha, digest_bytes);
            for (size_t at = 0, piece; at < len; at += piece) {
                piece = random_below(len - at + 1);
                cruet_sha2_absorb(&sha, message + at, piece);
            }
            cruet_sha2_end(&sha, digest);
            CHECK(fwrite(digest, digest_bytes, 1, stdout) == 1);
        }
    }
}

/* A back end counts in 32 bits, and about one level-V key in 50,000 has a draw that carries. */
static void check_counter_carries(const session *s) {
    enum {
        BLOCKS = 40,
        BYTES = BLOCKS * CRUET_AES_BLOCK,
        CARRY_AT = 20
    };
    for (size_t ones = 4; ones <= CRUET_AES_BLOCK; ones += 4) {
        rainbow_position position = {.key = {1, 2, 3}};
        memset(position.counter + CRUET_AES_BLOCK - ones, 0xff, ones);
        position.counter[CRUET_AES_BLOCK - 1] -= CARRY_AT;

        uint8_t expected[BYTES], drawn[BYTES], after_carry[CRUET_AES_BLOCK] = {0};
        if (ones < CRUET_AES_BLOCK)
            after_carry[CRUET_AES_BLOCK - ones - 1] = 1;
        cruet_aes256 aes;
        cruet_aes256_init(&aes, position.key);
        cruet_aes256_encrypt(&aes, after_carry, 1);

        rainbow_generator generator = {.ctx = s->ctx, .secrecy = RAINBOW_SECRET_SEED};
        cruet_rainbow_resume(&generator, &position);
        cruet_rainbow_peek(&generator, expected, 0, BYTES);
        CHECK(!memcmp(expected + CARRY_AT * CRUET_AES_BLOCK, after_carry, CRUET_AES_BLOCK));

        generator.secrecy = RAINBOW_PUBLIC_SEED;
        cruet_rainbow_resume(&generator, &position);
        for (size_t offset = 0; offset < BYTES; offset += 7) {
            const size_t len = random_below(BYTES - offset + 1);
            cruet_rainbow_peek(&generator, drawn, offset, len);
            CHECK(!memcmp(drawn, expected + offset, len));
        }
    }
}

/* Stands for a chip with one hash engine, whose state is in its own registers. */
typedef struct {
    cruet_sha2 engine;
    void *owner;
    size_t aes_blocks, hashes;
} chip;

static void chip_aes(void *user, const uint8_t key[32], uint8_t *blocks, size_t count) {
    cruet_aes256 aes;
    cruet_aes256_init(&aes, key);
    cruet_aes256_encrypt(&aes, blocks, count);
    ((chip *)user)->aes_blocks += count;
}

static void chip_begin(void *user, void *state, size_t digest_bytes) {
    chip *c = user;
    CHECK(!c->owner && (uintptr_t)state % 8 == 0);
    c->owner = memset(state, 0xee, CRUET_RAINBOW_HASH_STATE_BYTES);
    cruet_sha2_begin(&c->engine, digest_bytes);
}

static void chip_absorb(void *user, void *state, const uint8_t *data, size_t len) {
    chip *c = user;
    CHECK(c->owner == state);
    cruet_sha2_absorb(&c->engine, data, len);
}

static void chip_end(void *user, void *state, uint8_t *digest) {
    chip *c = user;
    CHECK(c->owner == state);
    cruet_sha2_end(&c->engine, digest);
    c->owner = NULL;
    c->hashes++;
}

static void check_same_answers(session *s, const cruet_rainbow_hooks *hooks) {
    const buffer public_key = copy_of(s->public_key), signature = copy_of(s->signature);
    memset(s->public_key.data, 0, s->public_key.len);
    memset(s->signature.data, 0, s->signature.len);
    CHECK_OK(cruet_rainbow_set_hooks(s->ctx, hooks));
    CHECK_OK(keygen(s));
    CHECK_OK(sign(s));
    CHECK(same(s->public_key, public_key) && same(s->signature, signature));
    CHECK_OK(verify(s));
    release(public_key);
    release(signature);
}

static void check_hooks(session *s) {
    chip c = {0};
    const cruet_rainbow_hooks both = {sizeof both, &c, chip_aes, chip_begin, chip_absorb, chip_end};
    const cruet_rainbow_hooks aes_only = {sizeof both, &c, chip_aes, NULL, NULL, NULL};
    cruet_rainbow_hooks changed = both;
    const size_t key_blocks = s->alg->expanded_secret_key_bytes / CRUET_AES_BLOCK;

    CHECK_OK(cruet_absorb(s->ctx, BOTH(s->message))); /* setting hooks drops this */
    check_same_answers(s, &both);
    CHECK(c.aes_blocks >= key_blocks && c.hashes >= 6);

    c = (chip){0};
    check_same_answers(s, &aes_only);
    CHECK(c.aes_blocks >= key_blocks && !c.hashes);

    c = (chip){0};
    changed.aes256 = NULL;
    check_same_answers(s, &changed);
    CHECK(!c.aes_blocks && c.hashes >= 6);

    c = (chip){0};
    check_same_answers(s, NULL);
    CHECK(!c.aes_blocks && !c.hashes);

    changed.hash_end = NULL;
    CHECK(cruet_rainbow_set_hooks(s->ctx, &changed) == CRUET_ERROR_ARGUMENT);
    changed = both;
    changed.size = 0;
    CHECK(cruet_rainbow_set_hooks(s->ctx, &changed) == CRUET_ERROR_ARGUMENT);
    CHECK(cruet_rainbow_set_hooks(NULL, &both) == CRUET_ERROR_ARGUMENT);
    session other = open_session(cruet_alg_default(), NULL);
    CHECK(cruet_rainbow_set_hooks(other.ctx, &both) == CRUET_ERROR_UNSUPPORTED);
    close_session(&other);
}

/* With zeros in the second layer of F, and then in both, no system of that layer has a solution. */
static void check_giving_up(session *s) {
    const rainbow_shape shape = cruet_rainbow_shape(s->alg);
    const buffer key = buffer_for(s->alg, CRUET_PARAM_EXPANDED_SECRET_KEY_BYTES);
    const buffer signature = copy_of(s->signature);
    CHECK_OK(cruet_expand_secret_key(s->ctx, BOTH(key), BOTH(s->secret_key)));
    for (size_t layer = 2; layer--;) {
        const size_t zeros =
            cruet_rainbow_blocks_bytes(&shape, layer ? RAINBOW_F_LAYER2 : 0, RAINBOW_SECRET_BLOCKS);
        memset(key.data + key.len - zeros, 0, zeros);
        CHECK(cruet_sign_expanded(s->ctx, BOTH(s->signature), BOTH(key), NULL, 0) ==
              CRUET_ERROR_ATTEMPTS);
        CHECK(cruet_attempts(s->ctx) == 127 && same(s->signature, signature));
    }
    release(key);
    release(signature);
}

static void check_preparing(const session *s) {
    const buffer key = buffer_for(s->alg, CRUET_PARAM_EXPANDED_SECRET_KEY_BYTES);
    const buffer prepared = random_buffer(CRUET_RAINBOW_PREPARED_KEY_BYTES);
    const bool level_one = s->alg->level == 1;
    CHECK(cruet_rainbow_prepare_key(s->ctx, BOTH(prepared), BOTH(key)) ==
          (level_one ? CRUET_OK : CRUET_ERROR_UNSUPPORTED));
    CHECK(cruet_rainbow_prepare_key(s->ctx, BOTH(prepared) - 1, BOTH(key)) ==
          (level_one ? CRUET_ERROR_OUTPUT_SIZE : CRUET_ERROR_UNSUPPORTED));
    CHECK(cruet_rainbow_prepare_key(s->ctx, BOTH(prepared), NULL, 0) == CRUET_ERROR_ARGUMENT);
    CHECK(cruet_rainbow_sign_prepared(NULL, BOTH(s->signature), BOTH(prepared)) ==
          CRUET_ERROR_ARGUMENT);
    release(key);
    release(prepared);
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "sha2")) {
        print_digests();
        return 0;
    }
    CHECK(argc == 3);
    session s = open_session(find(argv[2]), argv[1]);
    CHECK_OK(keygen(&s));
    CHECK_OK(sign(&s));
    check_counter_carries(&s);
    check_hooks(&s);
    check_giving_up(&s);
    check_preparing(&s);
    close_session(&s);
}
