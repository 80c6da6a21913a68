#include "hash.h"

#include <string.h>

#include "cruet/rainbow.h"
#include "sha2.h"
#include "shape.h"

typedef union {
    cruet_sha2 own;
    uint64_t hooked[CRUET_RAINBOW_HASH_STATE_BYTES / 8];
} hash_state;

/* The hash begins with the first use of the message, so that an idle context holds no engine. */
typedef struct {
    hash_state hash;
    uint64_t begun;
} message_state;

_Static_assert(sizeof(message_state) <= sizeof((cruet_ctx *)0)->message, "no room for the hash");

static const cruet_rainbow_hooks *hash_hooks(const cruet_ctx *ctx) {
    const cruet_rainbow_hooks *hooks = ctx->hooks;
    return hooks && hooks->hash_begin ? hooks : NULL;
}

static void begin(const cruet_ctx *ctx, hash_state *state) {
    const cruet_rainbow_hooks *hooks = hash_hooks(ctx);
    if (hooks)
        hooks->hash_begin(hooks->user, state, ctx->alg->digest_bytes);
    else
        cruet_sha2_begin(&state->own, ctx->alg->digest_bytes);
}

static void absorb(const cruet_ctx *ctx, hash_state *state, const uint8_t *data, size_t len) {
    const cruet_rainbow_hooks *hooks = hash_hooks(ctx);
    if (hooks)
        hooks->hash_absorb(hooks->user, state, data, len);
    else
        cruet_sha2_absorb(&state->own, data, len);
}

static void end(const cruet_ctx *ctx, hash_state *state, uint8_t *digest) {
    const cruet_rainbow_hooks *hooks = hash_hooks(ctx);
    if (hooks)
        hooks->hash_end(hooks->user, state, digest);
    else
        cruet_sha2_end(&state->own, digest);
    cruet_wipe(state, sizeof *state);
}

void cruet_rainbow_hash(const cruet_ctx *ctx, uint8_t *digest, const uint8_t *first,
                        size_t first_len, const uint8_t *second, size_t second_len) {
    hash_state state;
    begin(ctx, &state);
    absorb(ctx, &state, first, first_len);
    if (second_len)
        absorb(ctx, &state, second, second_len);
    end(ctx, &state, digest);
}

void cruet_rainbow_target(const cruet_ctx *ctx, uint8_t *target, const uint8_t *digest,
                          const uint8_t *salt) {
    const size_t cell = cruet_cell_bytes(ctx->alg), h = ctx->alg->digest_bytes;
    uint8_t link[RAINBOW_MAX_DIGEST_BYTES];
    for (size_t at = 0; at < cell; at += h) {
        cruet_rainbow_hash(ctx, link, at ? link : digest, h, salt, at ? 0 : RAINBOW_SALT_BYTES);
        memcpy(target + at, link, cruet_min(h, cell - at));
    }
    cruet_wipe(link, sizeof link);
}

static message_state *message_of(cruet_ctx *ctx) {
    return (message_state *)ctx->message.other;
}

static hash_state *open_message(cruet_ctx *ctx) {
    message_state *message = message_of(ctx);
    if (!message->begun)
        begin(ctx, &message->hash);
    message->begun = true;
    return &message->hash;
}

void cruet_rainbow_begin_message(cruet_ctx *ctx) {
    message_of(ctx)->begun = false;
}

void cruet_rainbow_absorb_message(cruet_ctx *ctx, const uint8_t *data, size_t len) {
    absorb(ctx, open_message(ctx), data, len);
}

void cruet_rainbow_end_message(cruet_ctx *ctx, uint8_t *digest) {
    end(ctx, open_message(ctx), digest);
}
