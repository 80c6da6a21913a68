/* Makes a UOV key pair that is larger than the chip's RAM, then signs and verifies with it.
 *
 * The public key (403 KB) stays in RAM. The secret key (341 KB) goes to flash as it is made, and is
 * used from there. */
#include <cruet.h>

#include "board.h"

enum {
    PUBLIC_KEY_BYTES = 412160,
    SIGNATURE_BYTES = 96,
    SEED_BYTES = 32,
    SALT_BYTES = 16
};

static uint8_t workspace[16 * 1024];
static _Alignas(uint32_t) uint8_t public_key[PUBLIC_KEY_BYTES]; /* aligned keys are faster */

/* Pieces come in no fixed order. Those of the Is sets are whole flash units; with another set, a
 * writer has to hold back a partial unit until its other bytes arrive. */
static int write_to_flash(void *user, cruet_key_kind kind, size_t offset, const uint8_t *data,
                          size_t len) {
    (void)user;
    if (kind != CRUET_KEY_SECRET || offset % BOARD_FLASH_UNIT || len % BOARD_FLASH_UNIT)
        return 1;
    for (size_t at = 0; at < len; at += BOARD_FLASH_UNIT)
        if (!board_program_key_flash(offset + at, data + at))
            return 1;
    return 0;
}

static bool generate(cruet_ctx *ctx, size_t secret_key_bytes) {
    uint8_t seed[SEED_BYTES];
    const bool made = board_random(seed, sizeof seed) && board_erase_key_flash(secret_key_bytes) &&
                      cruet_keygen_write(ctx, public_key, sizeof public_key, write_to_flash, NULL,
                                         seed, sizeof seed) == CRUET_OK;
    cruet_wipe(seed, sizeof seed);
    return made;
}

static bool sign_and_verify(cruet_ctx *ctx, size_t secret_key_bytes) {
    static const uint8_t message[] = {'C', 'r', 'u', 'e', 't'};
    uint8_t salt[SALT_BYTES], signature[SIGNATURE_BYTES];
    return board_random(salt, sizeof salt) &&
           cruet_absorb(ctx, message, sizeof message) == CRUET_OK &&
           cruet_sign(ctx, signature, sizeof signature, board_key_flash(), secret_key_bytes, salt,
                      sizeof salt) == CRUET_OK &&
           cruet_absorb(ctx, message, sizeof message) == CRUET_OK &&
           cruet_verify(ctx, signature, sizeof signature, public_key, sizeof public_key) ==
               CRUET_OK;
}

bool example_run(void) {
    const cruet_alg *alg;
    cruet_ctx *ctx;
    if (cruet_alg_find(&alg, "uov-r3-Is-classic") != CRUET_OK ||
        cruet_open(&ctx, workspace, sizeof workspace, alg, NULL) != CRUET_OK)
        return false;
    const size_t secret_key_bytes = cruet_alg_param(alg, CRUET_PARAM_SECRET_KEY_BYTES);
    return generate(ctx, secret_key_bytes) && sign_and_verify(ctx, secret_key_bytes);
}
