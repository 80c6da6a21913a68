/* Makes a key pair, signs a message and verifies it:  sign [ALGORITHM] */
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

#include <cruet.h>

static void check(cruet_status status) {
    if (status != CRUET_OK) {
        fprintf(stderr, "sign: %s\n", cruet_status_text(status));
        exit(1);
    }
}

int main(int argc, char **argv) {
    const cruet_alg *alg = cruet_alg_default();
    if (argc > 1)
        check(cruet_alg_find(&alg, argv[1]));
    const size_t pk_len = cruet_alg_param(alg, CRUET_PARAM_PUBLIC_KEY_BYTES);
    const size_t sk_len = cruet_alg_param(alg, CRUET_PARAM_SECRET_KEY_BYTES);
    const size_t sig_len = cruet_alg_param(alg, CRUET_PARAM_SIGNATURE_BYTES);
    const size_t seed_len = cruet_alg_param(alg, CRUET_PARAM_KEYGEN_RANDOM_BYTES);
    const size_t salt_len = cruet_alg_param(alg, CRUET_PARAM_SIGN_RANDOM_BYTES);
    const size_t workspace_size = cruet_workspace_size(alg, CRUET_OP_ALL);

    /* The library refuses a null pointer, so a failed malloc is caught by check. */
    uint8_t *pk = malloc(pk_len), *sk = malloc(sk_len), *sig = malloc(sig_len);
    void *workspace = malloc(workspace_size);
    uint8_t seed[64], salt[64];
    if (getentropy(seed, seed_len) || getentropy(salt, salt_len))
        check(CRUET_ERROR_RANDOMNESS);

    const uint8_t message[] = "oil and vinegar";
    cruet_ctx *ctx;
    check(cruet_open(&ctx, workspace, workspace_size, alg, NULL));
    check(cruet_keygen(ctx, pk, pk_len, sk, sk_len, seed, seed_len));

    check(cruet_absorb(ctx, message, sizeof message));
    check(cruet_sign(ctx, sig, sig_len, sk, sk_len, salt, salt_len));

    check(cruet_absorb(ctx, message, sizeof message));
    check(cruet_verify(ctx, sig, sig_len, pk, pk_len));
    printf("%s: a valid signature of %zu bytes\n", cruet_alg_text(alg, CRUET_TEXT_NAME), sig_len);

    cruet_wipe(seed, sizeof seed);
    cruet_wipe(sk, sk_len);
    free(workspace);
    free(sig);
    free(sk);
    free(pk);
    return 0;
}
