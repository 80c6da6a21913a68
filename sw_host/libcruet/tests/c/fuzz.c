/* A libFuzzer target. The input picks an instance, then calls entry points on damaged data of right
 * and wrong lengths. Two back ends make each call, and must agree on its status and its output. */
#include "harness.h"

enum {
    MAX_CALLS = 4,
    MAX_CUSTOM_N = 80
};

typedef struct {
    const uint8_t *data;
    size_t left;
} input;

static size_t next(input *in) {
    if (!in->left)
        return 0;
    in->left--;
    return *in->data++;
}

/* Usually of the right length. Random or constant bytes, some of them then set by the input. */
static buffer next_buffer(input *in, const cruet_alg *alg, cruet_param length) {
    const size_t shape = next(in), right = cruet_alg_param(alg, length);
    const size_t lengths[] = {0, right / 2, right ? right - 1 : 0, right + 1};
    const buffer b = random_buffer(shape >= 240 ? lengths[shape % 4] : right);
    if (shape % 16 == 15)
        memset(b.data, (int)next(in), b.len);
    for (size_t edits = shape % 4; edits && b.len; edits--) {
        const size_t at = next(in) * b.len / 256;
        b.data[at] = (uint8_t)next(in);
    }
    return b;
}

static const cruet_alg *next_alg(input *in, cruet_alg_storage *storage) {
    const size_t choice = next(in);
    const cruet_alg *alg = cruet_alg_at(choice % cruet_alg_count());
    /* Small custom sets run UOV's code in every shape, and far faster than the real ones. */
    if (cruet_alg_param(alg, CRUET_PARAM_SCHEME) == CRUET_SCHEME_UOV) {
        const size_t n = next(in) % MAX_CUSTOM_N, m = next(in) % (n + 1);
        return cruet_alg_custom_uov(&alg, storage, alg, choice < 128 ? 256 : 16, n, m) ? NULL : alg;
    }
    return cruet_alg_param(alg, CRUET_PARAM_LEVEL) == 1 ? alg : NULL;
}

/* One call. Its two outputs, changed or not, are left in `out`. */
static cruet_status call(session *s, input *in, buffer out[2]) {
    enum {
        PK = CRUET_PARAM_PUBLIC_KEY_BYTES,
        EPK = CRUET_PARAM_EXPANDED_PUBLIC_KEY_BYTES,
        SK = CRUET_PARAM_SECRET_KEY_BYTES,
        ESK = CRUET_PARAM_EXPANDED_SECRET_KEY_BYTES,
        SIG = CRUET_PARAM_SIGNATURE_BYTES,
        SEED = CRUET_PARAM_KEYGEN_RANDOM_BYTES,
        SALT = CRUET_PARAM_SIGN_RANDOM_BYTES
    };
    static const int arguments[8][3] = {{PK, SK, SEED},  {PK, SK, SALT},  {EPK, PK, SALT},
                                        {ESK, SK, SALT}, {SIG, SK, SALT}, {SIG, ESK, SALT},
                                        {SIG, PK, SALT}, {SIG, EPK, SALT}};
    const size_t which = next(in) % 8;
    const buffer a = out[0] = next_buffer(in, s->alg, (cruet_param)arguments[which][0]);
    const buffer b = out[1] = next_buffer(in, s->alg, (cruet_param)arguments[which][1]);
    release(s->seed);
    const buffer random = s->seed = next_buffer(in, s->alg, (cruet_param)arguments[which][2]);
    CHECK_OK(cruet_absorb(s->ctx, in->data, in->left));
    switch (which) {
    case 0:
        return cruet_keygen(s->ctx, BOTH(a), BOTH(b), BOTH(random));
    case 1:
        return cruet_public_key(s->ctx, BOTH(a), BOTH(b));
    case 2:
        return cruet_expand_public_key(s->ctx, BOTH(a), BOTH(b));
    case 3:
        return cruet_expand_secret_key(s->ctx, BOTH(a), BOTH(b));
    case 4:
        return cruet_sign(s->ctx, BOTH(a), BOTH(b), BOTH(random));
    case 5:
        return cruet_sign_expanded(s->ctx, BOTH(a), BOTH(b), BOTH(random));
    case 6:
        return cruet_verify(s->ctx, BOTH(a), BOTH(b));
    default:
        return cruet_verify_expanded(s->ctx, BOTH(a), BOTH(b));
    }
}

static void look_up_as_name(const uint8_t *data, size_t size) {
    char *name = strndup((const char *)data, size);
    const cruet_alg *alg;
    if (cruet_alg_find(&alg, name) == CRUET_OK)
        CHECK(cruet_alg_matches(alg, name));
    free(name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    look_up_as_name(data, size);
    input in = {data, size};
    cruet_alg_storage storage;
    const cruet_alg *alg = next_alg(&in, &storage);
    if (!alg)
        return 0;
    size_t backends = 0;
    while (cruet_backend_at(backends))
        backends++;
    const size_t first = next(&in) % backends;
    session sessions[2] = {open_session(alg, cruet_backend_at(first)),
                           open_session(alg, cruet_backend_at((first + 1) % backends))};

    for (int calls = 0; calls < MAX_CALLS && in.left; calls++) {
        const input start = in;
        buffer out[2][2];
        cruet_status statuses[2];
        for (int side = 0; side < 2; side++) {
            in = start;
            seed_random(in.left);
            statuses[side] = call(&sessions[side], &in, out[side]);
        }
        CHECK(statuses[0] == statuses[1]);
        for (int i = 0; i < 2; i++) {
            CHECK(same(out[0][i], out[1][i]));
            release(out[0][i]);
            release(out[1][i]);
        }
    }
    close_session(&sessions[0]);
    close_session(&sessions[1]);
    return 0;
}
