#include "keypair.h"

#include <string.h>

#include "secret.h"

/* In the UOV paper the public seed is drawn by itself and follows the secret one. */
static bool has_independent_seeds(const cruet_alg *alg) {
    return alg->keygen_random_bytes > alg->secret_seed_bytes;
}

void cruet_open_secret_key(const cruet_ctx *ctx, cruet_secret_key *key, const uint8_t *bytes,
                           bool expanded, uint8_t *oil_buffer) {
    const cruet_alg *alg = ctx->alg;
    key->seed = bytes;
    if (expanded) {
        key->oil = bytes + alg->secret_seed_bytes;
        cruet_map_expanded(&key->map, alg, bytes + cruet_secret_p1_offset(alg));
        return;
    }
    cruet_shake shake;
    cruet_shake_init(&shake, ctx->engine->keccak);
    cruet_shake_absorb(&shake, bytes, alg->secret_seed_bytes);
    if (has_independent_seeds(alg))
        memcpy(key->public_seed, bytes + alg->secret_seed_bytes, sizeof key->public_seed);
    else
        cruet_shake_squeeze(&shake, key->public_seed, sizeof key->public_seed);
    cruet_shake_squeeze(&shake, oil_buffer, cruet_oil_bytes(alg));
    cruet_wipe(&shake, sizeof shake);
    key->oil = oil_buffer;
    /* The public seed is part of the public key. */
    cruet_declassify(key->public_seed, sizeof key->public_seed);
    cruet_map_compact(&key->map, ctx, key->public_seed, NULL);
}

void cruet_draw_vinegar(const cruet_shake *prefix, unsigned attempt, uint8_t *out, size_t len) {
    const uint8_t counter = (uint8_t)attempt;
    cruet_shake shake = *prefix;
    cruet_shake_absorb(&shake, &counter, 1);
    cruet_shake_squeeze(&shake, out, len);
    cruet_wipe(&shake, sizeof shake);
}

enum {
    EXPANSION_CELLS = 16
};

size_t cruet_keypair_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    cruet_arena generating = {0}, expanding = {0};
    cruet_take(&generating, cruet_oil_bytes(alg));
    cruet_take(&generating, cruet_make_matrices_scratch_bytes(alg, kernels));
    cruet_take_buffer(&expanding, EXPANSION_CELLS * cruet_cell_bytes(alg));
    return cruet_max(generating.used, expanding.used);
}

static size_t p3_offset(const cruet_alg *alg, const cruet_sink *sink) {
    const bool compact = sink->forms[CRUET_KEY_PUBLIC] == CRUET_FORM_COMPACT;
    return compact ? alg->public_seed_bytes : cruet_p1_bytes(alg) + cruet_p2_bytes(alg);
}

uint8_t *cruet_begin_p3(const cruet_alg *alg, const cruet_sink *sink, uint8_t *staging) {
    uint8_t *public_key = sink->buffers[CRUET_KEY_PUBLIC];
    uint8_t *p3 = public_key ? public_key + p3_offset(alg, sink) : staging;
    if (sink->forms[CRUET_KEY_PUBLIC] != CRUET_FORM_NONE)
        memset(p3, 0, cruet_p3_bytes(alg));
    return p3;
}

void cruet_finish_p3(const cruet_alg *alg, cruet_sink *sink, uint8_t *p3) {
    if (sink->forms[CRUET_KEY_PUBLIC] == CRUET_FORM_COMPACT && alg->bitsliced)
        cruet_cells_to_planes(p3, cruet_cells_above(alg->o, alg->o), cruet_cell_bytes(alg));
    if (!sink->buffers[CRUET_KEY_PUBLIC])
        cruet_emit(sink, CRUET_KEY_PUBLIC, p3_offset(alg, sink), p3, cruet_p3_bytes(alg));
}

/* The randomness of key generation is also the compact secret key. */
cruet_status cruet_keypair_generate(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *random) {
    const cruet_alg *alg = ctx->alg;
    cruet_arena arena = {ctx->scratch, 0};
    cruet_secret_key key;
    cruet_open_secret_key(ctx, &key, random, false, cruet_take(&arena, cruet_oil_bytes(alg)));

    if (sink->forms[CRUET_KEY_PUBLIC] == CRUET_FORM_COMPACT)
        cruet_emit(sink, CRUET_KEY_PUBLIC, 0, key.public_seed, sizeof key.public_seed);
    if (sink->forms[CRUET_KEY_SECRET] == CRUET_FORM_COMPACT) {
        cruet_emit(sink, CRUET_KEY_SECRET, 0, random, alg->keygen_random_bytes);
    } else {
        cruet_emit(sink, CRUET_KEY_SECRET, 0, key.seed, alg->secret_seed_bytes);
        cruet_emit(sink, CRUET_KEY_SECRET, alg->secret_seed_bytes, key.oil, cruet_oil_bytes(alg));
    }
    cruet_make_matrices(ctx, sink, &key.map, key.oil, cruet_take(&arena, 0));
    return CRUET_OK;
}

cruet_status cruet_keypair_derive(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *secret_key) {
    if (has_independent_seeds(ctx->alg) && !ctx->alg->compact_secret_key)
        return CRUET_ERROR_UNSUPPORTED;
    return cruet_keypair_generate(ctx, sink, secret_key);
}

cruet_status cruet_keypair_expand_public(cruet_ctx *ctx, cruet_sink *sink,
                                         const uint8_t *public_key) {
    const cruet_alg *alg = ctx->alg;
    const size_t cell = cruet_cell_bytes(alg), v = cruet_vinegars(alg);
    const size_t cells[] = {cruet_cells_above(v, v), v * alg->o, cruet_cells_above(alg->o, alg->o)};
    cruet_arena arena = {ctx->scratch, 0};
    uint8_t *buffer = cruet_take_buffer(&arena, EXPANSION_CELLS * cell);
    cruet_map map;
    cruet_map_public_key(&map, ctx, public_key, false);

    size_t offset = 0;
    for (cruet_part part = CRUET_P1; part <= CRUET_P3; part++) {
        for (size_t first = 0; first < cells[part]; first += EXPANSION_CELLS) {
            const size_t count = cruet_min(EXPANSION_CELLS, cells[part] - first);
            cruet_emit(sink, CRUET_KEY_PUBLIC, offset,
                       cruet_map_read(ctx, &map, part, first, count, buffer), count * cell);
            offset += count * cell;
        }
    }
    return CRUET_OK;
}

void cruet_shake_begin_message(cruet_ctx *ctx) {
    cruet_shake_init(&ctx->message.shake, ctx->engine->keccak);
}

void cruet_shake_absorb_message(cruet_ctx *ctx, const uint8_t *data, size_t len) {
    cruet_shake_absorb(&ctx->message.shake, data, len);
}
