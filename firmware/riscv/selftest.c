#include "selftest.h"

#include "bytes.h"
#include "job.h"

enum {
    SEED_BYTES = 32,
    SALT_BYTES = 16,
    MAX_PUBLIC_KEY_BYTES = 1104,
    MAX_SIGNATURE_BYTES = 44,
};

// Small sets keep the public key in RAM and the boot short. The answer is the CRC-32 of libcruet's
// public key and signature.
typedef struct {
    uint16_t field_bits, n, m;
    uint32_t answer;
} known_answer_t;

static const known_answer_t KNOWN_ANSWERS[] = {
    {.field_bits = 8, .n = 28, .m = 12, .answer = 0x56abf6ce},
    {.field_bits = 4, .n = 32, .m = 16, .answer = 0x229475a8},
};

// The seed, the message and, in its first half, the salt.
static const uint8_t TEXT[] = "Cruet tests itself at power-up..";

static void choose_instance(const known_answer_t *test) {
    const uint16_t words[] = {
        [CRUET_CORE_PARAMETER_SCHEME] = 0,
        [CRUET_CORE_PARAMETER_VERSION] = 3,
        [CRUET_CORE_PARAMETER_FIELD_BITS] = test->field_bits,
        [CRUET_CORE_PARAMETER_N] = test->n,
        [CRUET_CORE_PARAMETER_M] = test->m,
        [CRUET_CORE_PARAMETER_O] = test->m,
        [CRUET_CORE_PARAMETER_K] = 1,
        [CRUET_CORE_PARAMETER_PUBLIC_COMPACT] = 1,
        [CRUET_CORE_PARAMETER_SECRET_COMPACT] = 1,
        [CRUET_CORE_PARAMETER_AES_ROUNDS] = 10,
        [CRUET_CORE_PARAMETER_SEED_BYTES] = SEED_BYTES,
        [CRUET_CORE_PARAMETER_SALT_BYTES] = SALT_BYTES,
        [CRUET_CORE_PARAMETER_POLY_HIGH] = 0,
    };
    cruet_core_set_parameters(CORE, words, sizeof words / sizeof *words);
}

static bool succeeds(cruet_core_command command, cruet_core_buffers *buffers) {
    return cruet_core_run(CORE, command, buffers) == CRUET_CORE_ERROR_NONE;
}

static bool passes(const known_answer_t *test) {
    static uint8_t public_key[MAX_PUBLIC_KEY_BYTES], secret_key[SEED_BYTES];
    static uint8_t signature[MAX_SIGNATURE_BYTES];
    cruet_core_buffers buffers = {
        .in[CRUET_CORE_ITEM_SEED] = {TEXT, SEED_BYTES},
        .in[CRUET_CORE_ITEM_RANDOM] = {TEXT, SALT_BYTES},
        .in[CRUET_CORE_ITEM_MESSAGE] = {TEXT, SEED_BYTES},
        .out[CRUET_CORE_ITEM_PUBLIC_KEY] = {public_key, sizeof public_key, 0},
        .out[CRUET_CORE_ITEM_SECRET_KEY] = {secret_key, sizeof secret_key, 0},
        .out[CRUET_CORE_ITEM_SIGNATURE] = {signature, sizeof signature, 0},
    };
    choose_instance(test);
    if (!succeeds(CRUET_CORE_COMMAND_KEYGEN, &buffers) ||
        !succeeds(CRUET_CORE_COMMAND_EXPORT, &buffers) ||
        !succeeds(CRUET_CORE_COMMAND_SIGN, &buffers)) {
        return false;
    }
    uint32_t answer = 0;
    const cruet_core_item results[] = {CRUET_CORE_ITEM_PUBLIC_KEY, CRUET_CORE_ITEM_SIGNATURE};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        cruet_core_item item = results[i];
        buffers.in[item].data = buffers.out[item].data;
        buffers.in[item].length = buffers.out[item].length;
        answer = crc32_update(answer, buffers.in[item].data, buffers.in[item].length);
    }
    if (answer != test->answer || !succeeds(CRUET_CORE_COMMAND_LOAD_PUBLIC, &buffers) ||
        !succeeds(CRUET_CORE_COMMAND_VERIFY, &buffers)) {
        return false;
    }
    buffers.in[CRUET_CORE_ITEM_MESSAGE].length--;
    return cruet_core_run(CORE, CRUET_CORE_COMMAND_VERIFY, &buffers) ==
           CRUET_CORE_ERROR_INVALID_SIGNATURE;
}

bool selftest_passes(void) {
    for (size_t i = 0; i < sizeof KNOWN_ANSWERS / sizeof *KNOWN_ANSWERS; i++) {
        if (!passes(&KNOWN_ANSWERS[i])) {
            return false;
        }
    }
    return true;
}
