#include "generator.h"

#include <string.h>

#include "cruet/rainbow.h"
#include "hash.h"
#include "secret.h"
#include "shape.h"

enum {
    BLOCK = CRUET_AES_BLOCK,
    POSITION_BYTES = sizeof(rainbow_position),
    LOW_WORD = 12 /* where the part of a counter starts that a back end counts in */
};

static uint32_t load_big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* A secret seed makes a secret counter, so the carry always runs the whole way. */
static void add_to_counter(uint8_t *sum, const uint8_t *counter, size_t amount) {
    for (size_t i = BLOCK; i--; amount >>= 8) {
        amount += counter[i];
        sum[i] = (uint8_t)amount;
    }
}

static void public_blocks(rainbow_generator *g, uint8_t *out, size_t first, size_t count) {
    cruet_aes *aes = &g->schedule.public;
    if (!g->scheduled)
        cruet_aes256_init_public(aes, g->position.key);
    for (size_t run; count; first += run, count -= run, out += run * BLOCK) {
        uint8_t counter[BLOCK];
        add_to_counter(counter, g->position.counter, first + 1);
        const uint32_t low = load_big_endian(counter + LOW_WORD);
        run = cruet_min(count - 1, UINT32_MAX - low) + 1;
        /* The rest of the counter goes in by way of the first round key. */
        for (size_t i = 0; i < LOW_WORD; i++)
            aes->round_keys[0][i] = g->position.key[i] ^ counter[i];
        g->ctx->engine->aes_ctr(aes, out, low, run);
    }
    g->scheduled = true;
}

/* Blocks `first` and up of the current draw. */
static void make_blocks(rainbow_generator *g, uint8_t *out, size_t first, size_t count) {
    const cruet_rainbow_hooks *hooks = g->ctx->hooks;
    const bool hooked = hooks && hooks->aes256;
    if (!hooked && g->secrecy == RAINBOW_PUBLIC_SEED) {
        public_blocks(g, out, first, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        add_to_counter(out + i * BLOCK, g->position.counter, first + 1 + i);
    if (hooked) {
        hooks->aes256(hooks->user, g->position.key, out, count);
        return;
    }
    if (!g->scheduled)
        cruet_aes256_init(&g->schedule.secret, g->position.key);
    g->scheduled = true;
    cruet_aes256_encrypt(&g->schedule.secret, out, count);
}

void cruet_rainbow_resume(rainbow_generator *generator, const rainbow_position *position) {
    generator->position = *position;
    generator->scheduled = false;
}

void cruet_rainbow_peek(rainbow_generator *generator, uint8_t *out, size_t offset, size_t len) {
    for (size_t taken; len; out += taken, offset += taken, len -= taken) {
        const size_t lead = offset % BLOCK;
        if (!lead && (len % BLOCK == 0 || len > 2 * BLOCK)) {
            taken = len - len % BLOCK;
            make_blocks(generator, out, offset / BLOCK, taken / BLOCK);
            continue;
        }
        uint8_t ragged[2 * BLOCK];
        taken = cruet_min(len, sizeof ragged - lead);
        make_blocks(generator, ragged, offset / BLOCK, (lead + taken + BLOCK - 1) / BLOCK);
        memcpy(out, ragged + lead, taken);
        cruet_wipe(ragged, sizeof ragged);
    }
}

void cruet_rainbow_end_draw(rainbow_generator *generator, size_t len) {
    rainbow_position next;
    make_blocks(generator, (uint8_t *)&next, (len + BLOCK - 1) / BLOCK, POSITION_BYTES / BLOCK);
    cruet_rainbow_resume(generator, &next);
    cruet_wipe(&next, sizeof next);
}

void cruet_rainbow_seed(rainbow_generator *generator, const cruet_ctx *ctx, const uint8_t *seed,
                        size_t seed_len, rainbow_secrecy secrecy) {
    /* The first update runs under the zero key, which is no secret. */
    *generator = (rainbow_generator){.ctx = ctx, .secrecy = RAINBOW_PUBLIC_SEED};
    cruet_rainbow_end_draw(generator, 0);
    generator->secrecy = secrecy;
    /* The public seed comes in with the secret one, but it is part of the public key. */
    if (secrecy == RAINBOW_PUBLIC_SEED)
        cruet_declassify(seed, seed_len);

    uint8_t digest[RAINBOW_MAX_DIGEST_BYTES];
    if (seed_len < POSITION_BYTES)
        cruet_rainbow_hash(ctx, digest, seed, seed_len, NULL, 0);
    uint8_t *position = (uint8_t *)&generator->position;
    for (size_t i = 0; i < POSITION_BYTES; i++)
        position[i] ^= i < seed_len ? seed[i] : digest[i - seed_len];
    cruet_wipe(digest, sizeof digest);
}
