/* constant_time [--plant-leak] BACKEND INSTANCE...
 *
 * Run under Valgrind, which takes secrets for undefined memory and reports any branch or address
 * that depends on them. Nothing is declassified here: only the library does that. */
#include <valgrind/memcheck.h>

#include "context.h"
#include "harness.h"

static uint8_t invert_by_lookup(const cruet_gf *gf, uint8_t scalar) {
    return gf->field->inverses[scalar];
}

static void make_secret(buffer b) {
    (void)VALGRIND_MAKE_MEM_UNDEFINED(b.data, b.len);
}

static void exercise(const cruet_alg *alg, const char *backend, bool plant_leak) {
    session s = open_session(alg, backend);
    cruet_kernels leaky = *s.ctx->gf.kernels;
    leaky.invert = invert_by_lookup;
    if (plant_leak)
        s.ctx->gf.kernels = &leaky;

    make_secret(s.seed);
    CHECK_OK(keygen(&s));
    make_secret(s.secret_key);
    make_secret(s.salt);
    CHECK_OK(sign(&s));

    const buffer expanded = buffer_for(alg, CRUET_PARAM_EXPANDED_SECRET_KEY_BYTES);
    CHECK_OK(cruet_expand_secret_key(s.ctx, BOTH(expanded), BOTH(s.secret_key)));
    make_secret(expanded);
    CHECK_OK(cruet_sign_expanded(s.ctx, BOTH(s.signature), BOTH(expanded), BOTH(s.salt)));
    release(expanded);
    close_session(&s);
}

int main(int argc, char **argv) {
    CHECK(RUNNING_ON_VALGRIND && argc > 2);
    const bool plant_leak = !strcmp(argv[1], "--plant-leak");
    for (int i = 2 + plant_leak; i < argc; i++)
        exercise(find(argv[i]), argv[1 + plant_leak], plant_leak);
    return 0;
}
