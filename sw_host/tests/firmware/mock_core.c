// A stand-in for the coprocessor, made of libcruet, for the tests that need a core to misbehave or
// to run under sanitizers. It knows only UOV with compact keys, takes a digest for a message,
// and gives the start of a public key as its fingerprint.
//
// Signing one of these messages makes it misbehave: "corrupt" flips a bit of the signature before
// it is folded and "damage" after, "fault" reports a fault, "hang" never finishes, "spin" counts
// cycles for ever, "leak" sends the secret key, and "break" spoils every later key generation.
// "upset slot" and "upset signature" flip a bit in the firmware's own copy. "long" sends a
// signature that never seems to end. After "skip", the next LOAD_SECRET asks for no key. "retry"
// spins in a second attempt. A message that starts with "slow" is taken with long pauses.
//
// The mock ends the program if it is given other parameters while a secret is inside. With
// $MOCK_TRAPPED it starts as a trap would leave it: signing, with a secret inside. If it
// ends with one inside, it makes the file that $MOCK_KEPT_SECRET names.

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cruet.h"
#include "cruet_core.h"
#include "jobs/selftest_answers.h"

enum {
    MAX_N = 40,
    CAPACITY = 4096,
    PAUSE_EVERY = 1000, // bytes
    PAUSE_CYCLES = 100000,
};

typedef struct {
    uint8_t bytes[CAPACITY];
    size_t length;
} item_t;

static const cruet_core_item INPUTS[][3] = {
    [CRUET_CORE_COMMAND_SIGN_HASHED] = {CRUET_CORE_ITEM_RANDOM, CRUET_CORE_ITEM_DIGEST},
    [CRUET_CORE_COMMAND_VERIFY_HASHED] = {CRUET_CORE_ITEM_SIGNATURE, CRUET_CORE_ITEM_DIGEST},
    [CRUET_CORE_COMMAND_FINGERPRINT] = {CRUET_CORE_ITEM_NONE},
    [CRUET_CORE_COMMAND_KEYGEN] = {CRUET_CORE_ITEM_SEED},
    [CRUET_CORE_COMMAND_LOAD_SECRET] = {CRUET_CORE_ITEM_SECRET_KEY},
    [CRUET_CORE_COMMAND_LOAD_PUBLIC] = {CRUET_CORE_ITEM_PUBLIC_KEY},
    [CRUET_CORE_COMMAND_SIGN] = {CRUET_CORE_ITEM_RANDOM, CRUET_CORE_ITEM_MESSAGE},
    [CRUET_CORE_COMMAND_VERIFY] = {CRUET_CORE_ITEM_SIGNATURE, CRUET_CORE_ITEM_MESSAGE},
    [CRUET_CORE_COMMAND_CHECK] = {CRUET_CORE_ITEM_SIGNATURE, CRUET_CORE_ITEM_PUBLIC_KEY},
};

static uint16_t parameters[CRUET_CORE_PARAMETER_COUNT];
static item_t items[CRUET_CORE_ITEM_LIMIT];
static cruet_core_command command;
static cruet_core_error error;
static cruet_core_item input, output;
static size_t inputs_done, output_sent;
static uint64_t fold;
static uint32_t cycles, paused_until;
static cruet_core_key key;
static bool pending, skips, hung, broken, trapped;

__attribute__((constructor)) static void power_up(void) {
    trapped = hung = getenv("MOCK_TRAPPED");
}

// The self-test's key is no secret.
static bool holds_secret(void) {
    const item_t *secret = &items[CRUET_CORE_ITEM_SECRET_KEY];
    return trapped || (secret->length && memcmp(secret->bytes + 1, &SELFTEST_TEXT[1], 8));
}

__attribute__((destructor)) static void power_down(void) {
    const char *path = getenv("MOCK_KEPT_SECRET");
    if (path && holds_secret()) {
        fclose(fopen(path, "w"));
    }
}

static bool message_is(const char *text) {
    const item_t *message = &items[CRUET_CORE_ITEM_MESSAGE];
    return message->length == strlen(text) && !memcmp(message->bytes, text, message->length);
}

static bool spins(void) {
    return message_is("spin") || message_is("retry");
}

// Searches the program's zero-initialised memory, which holds all of the firmware's state.
__attribute__((no_sanitize("address"))) static void upset_copy_of(const item_t *item) {
    extern uint8_t __bss_start[], _end[];
    for (uint8_t *at = __bss_start; at + item->length <= _end; at++) {
        size_t same = 0;
        while (same < item->length && at[same] == item->bytes[same]) {
            same++;
        }
        if (same == item->length && ((uintptr_t)at - (uintptr_t)items) >= sizeof items) {
            at[0] ^= 1;
        }
    }
}

static cruet_status compute(cruet_ctx *context, const cruet_alg *alg) {
    item_t *seed = &items[CRUET_CORE_ITEM_SEED], *random = &items[CRUET_CORE_ITEM_RANDOM];
    item_t *secret = &items[CRUET_CORE_ITEM_SECRET_KEY],
           *public = &items[CRUET_CORE_ITEM_PUBLIC_KEY];
    item_t *message = &items[CRUET_CORE_ITEM_MESSAGE],
           *signature = &items[CRUET_CORE_ITEM_SIGNATURE];
    cruet_status status = cruet_absorb(context, message->bytes, message->length);
    switch (command) {
    case CRUET_CORE_COMMAND_KEYGEN:
        seed->bytes[0] ^= broken;
        status = cruet_keygen(context, public->bytes, CAPACITY, secret->bytes, CAPACITY,
                              seed->bytes, seed->length);
        public->length = status ? 0 : cruet_alg_param(alg, CRUET_PARAM_PUBLIC_KEY_BYTES);
        secret->length = status ? 0 : cruet_alg_param(alg, CRUET_PARAM_SECRET_KEY_BYTES);
        output = CRUET_CORE_ITEM_PUBLIC_KEY;
        return status;
    case CRUET_CORE_COMMAND_EXPORT:
        output = CRUET_CORE_ITEM_SECRET_KEY;
        return status;
    case CRUET_CORE_COMMAND_FINGERPRINT:
        items[CRUET_CORE_ITEM_DIGEST] = *public;
        items[CRUET_CORE_ITEM_DIGEST].length = 32;
        output = CRUET_CORE_ITEM_DIGEST;
        return status;
    case CRUET_CORE_COMMAND_SIGN_HASHED:
    case CRUET_CORE_COMMAND_SIGN:
        status = cruet_sign(context, signature->bytes, CAPACITY, secret->bytes, secret->length,
                            random->bytes, random->length);
        signature->length = cruet_alg_param(alg, CRUET_PARAM_SIGNATURE_BYTES);
        signature->bytes[0] ^= message_is("corrupt");
        fold = signature->length;
        for (size_t i = 0; i < signature->length; i++) {
            fold ^= (uint64_t)signature->bytes[i] << i % 8 * 8;
        }
        signature->bytes[0] ^= message_is("damage");
        output = message_is("leak") ? CRUET_CORE_ITEM_SECRET_KEY : CRUET_CORE_ITEM_SIGNATURE;
        error = message_is("fault") ? CRUET_CORE_ERROR_FAULT : error;
        signature->length = message_is("long") ? CAPACITY : signature->length;
        hung = message_is("hang") || spins();
        skips = message_is("skip");
        broken |= message_is("break");
        return status;
    case CRUET_CORE_COMMAND_VERIFY:
    case CRUET_CORE_COMMAND_VERIFY_HASHED:
    case CRUET_CORE_COMMAND_CHECK:
        return cruet_verify(context, signature->bytes, signature->length, public->bytes,
                            public->length);
    default:
        return status;
    }
}

static void execute(void) {
    const cruet_alg *alg;
    cruet_alg_storage storage;
    size_t field = parameters[CRUET_CORE_PARAMETER_FIELD_BITS] == 4 ? 16 : 256;
    size_t n = parameters[CRUET_CORE_PARAMETER_N], m = parameters[CRUET_CORE_PARAMETER_M];
    if (n > MAX_N || cruet_alg_custom_uov(&alg, &storage, cruet_alg_default(), field, n, m)) {
        error = CRUET_CORE_ERROR_PARAMETERS;
        return;
    }
    size_t size = cruet_workspace_size(alg, CRUET_OP_ALL);
    void *workspace = malloc(size);
    cruet_ctx *context;
    cruet_status status = cruet_open(&context, workspace, size, alg, NULL);
    status = status ? status : compute(context, alg);
    if (status) {
        bool invalid = status == CRUET_ERROR_SIGNATURE;
        error = invalid ? CRUET_CORE_ERROR_INVALID_SIGNATURE : CRUET_CORE_ERROR_LENGTH;
    }
    free(workspace);
}

static void request_next_input(void) {
    input = INPUTS[command][inputs_done++];
    if (command == CRUET_CORE_COMMAND_LOAD_SECRET) {
        key = CRUET_CORE_KEY_SECRET;
        input = skips ? CRUET_CORE_ITEM_NONE : input;
        skips = false;
    }
    pending = input;
    items[input].length = 0;
    if (!input && command != CRUET_CORE_COMMAND_ZEROIZE) {
        execute();
    }
}

uint32_t cruet_core_read(cruet_core *core, uint32_t offset) {
    (void)core;
    switch (offset) {
    case CRUET_CORE_REG_ID:
        return CRUET_CORE_ID;
    case CRUET_CORE_REG_VERSION:
        return CRUET_CORE_VERSION_MAJOR << CRUET_CORE_VERSION_MAJOR_SHIFT |
               CRUET_CORE_VERSION_MINOR;
    case CRUET_CORE_REG_CYCLES:
        return cycles += (hung && spins()) || cycles < paused_until ? 1000 : 0;
    case CRUET_CORE_REG_FOLD_LOW:
        return (uint32_t)fold;
    case CRUET_CORE_REG_FOLD_HIGH:
        return (uint32_t)(fold >> 32);
    case CRUET_CORE_REG_STATUS:
        return (hung && message_is("retry")) * 2 << CRUET_CORE_STATUS_ATTEMPTS_SHIFT |
               (input || output || hung) << CRUET_CORE_STATUS_BUSY_SHIFT |
               pending << CRUET_CORE_STATUS_REQUEST_PENDING_SHIFT |
               input << CRUET_CORE_STATUS_REQUEST_ITEM_SHIFT | key << CRUET_CORE_STATUS_KEY_SHIFT |
               error << CRUET_CORE_STATUS_ERROR_SHIFT;
    default:
        return offset >= CRUET_CORE_REG_PARAMETER(0)
                   ? parameters[(offset - CRUET_CORE_REG_PARAMETER(0)) / 4]
                   : 0;
    }
}

void cruet_core_write(cruet_core *core, uint32_t offset, uint32_t value) {
    (void)core;
    if (offset == CRUET_CORE_REG_COMMAND) {
        command = value;
        error = CRUET_CORE_ERROR_NONE;
        inputs_done = output_sent = cycles = paused_until = 0;
        if (command == CRUET_CORE_COMMAND_ZEROIZE) {
            memset(items, 0, sizeof items);
            trapped = false;
            key = CRUET_CORE_KEY_NONE;
        }
        request_next_input();
    } else if (offset == CRUET_CORE_REG_CONTROL) {
        input = output = CRUET_CORE_ITEM_NONE;
        pending = hung = false;
        error = CRUET_CORE_ERROR_ABORTED;
    } else {
        assert(!holds_secret());
        parameters[(offset - CRUET_CORE_REG_PARAMETER(0)) / 4] = (uint16_t)value;
    }
}

bool cruet_core_try_push(cruet_core *core, const cruet_core_beat *beat) {
    (void)core;
    if (!input || cycles < paused_until) {
        return false;
    }
    item_t *item = &items[input];
    if (item->length + sizeof beat->data <= CAPACITY) {
        item->length += cruet_core_unpack(beat, item->bytes + item->length);
    }
    pending = false;
    if (!beat->last && item->length % PAUSE_EVERY == 0 && !memcmp(item->bytes, "slow", 4)) {
        paused_until = cycles + PAUSE_CYCLES;
    }
    if (beat->last) {
        if (input == CRUET_CORE_ITEM_DIGEST) {
            items[CRUET_CORE_ITEM_MESSAGE] = *item;
        }
        request_next_input();
    }
    return true;
}

bool cruet_core_try_pop(cruet_core *core, cruet_core_beat *beat) {
    (void)core;
    if (!output) {
        return false;
    }
    size_t left = items[output].length - output_sent;
    size_t count = left < 7 ? left : 7; // the core may send a short beat at any time
    *beat = (cruet_core_beat){.keep = (1u << count) - 1, .item = output, .last = !count};
    memcpy(&beat->data, items[output].bytes + output_sent, count);
    output_sent += count;
    if (!count && message_is("upset slot")) {
        upset_copy_of(&items[CRUET_CORE_ITEM_SECRET_KEY]);
    } else if (!count && message_is("upset signature")) {
        upset_copy_of(&items[CRUET_CORE_ITEM_SIGNATURE]);
    }
    output = count ? output : CRUET_CORE_ITEM_NONE;
    return true;
}
