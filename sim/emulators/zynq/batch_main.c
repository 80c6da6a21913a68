// One batch on the core, for test_c_batches.py, which links this with --wrap for the two port
// functions below. It prints what came of the batch as JSON.
//
// The arguments are those of `main`. The folder has the files `key`, `fixed` (the randomness of
// each signature, or the signatures to verify) and `messages` (each after a word as in a BATCH
// request).

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cruet_core_algorithms.h"
#include "cruet_core_batch.h"
#include "cruet_uio.h"

enum {
    MOST = 16,
    HASHED = 0x8000,
    SPOILT_MESSAGE = 2, // a mishap waits for this one
};

typedef struct {
    uint8_t bytes[1 << 19];
    size_t length, used;
} file;

static file key, fixed, packed;
static const char *mishap;
static size_t draws;

static bool happens(const char *name) {
    return draws == SPOILT_MESSAGE + 1 && !strcmp(mishap, name);
}

bool __real_cruet_core_try_pop(cruet_core *core, cruet_core_beat *beat);
bool __wrap_cruet_core_try_pop(cruet_core *core, cruet_core_beat *beat) {
    bool popped = __real_cruet_core_try_pop(core, beat);
    if (popped && beat->last && happens("flip")) {
        beat->data ^= 1;
    }
    return popped;
}

// To the driver it then looks as if the core had gone on without its randomness.
uint32_t __real_cruet_core_read(cruet_core *core, uint32_t offset);
uint32_t __wrap_cruet_core_read(cruet_core *core, uint32_t offset) {
    uint32_t word = __real_cruet_core_read(core, offset);
    uint32_t request = CRUET_CORE_STATUS_REQUEST_PENDING_MASK |
                       CRUET_CORE_ITEM_RANDOM << CRUET_CORE_STATUS_REQUEST_ITEM_SHIFT;
    uint32_t mask = CRUET_CORE_STATUS_REQUEST_PENDING_MASK | CRUET_CORE_STATUS_REQUEST_ITEM_MASK;
    if (offset != CRUET_CORE_REG_STATUS || (word & mask) != request || !happens("skip")) {
        return word;
    }
    cruet_core_send(core, &(cruet_core_input){fixed.bytes, fixed.used / draws, true});
    return word & ~CRUET_CORE_STATUS_REQUEST_PENDING_MASK;
}

static bool draw(void *user, uint8_t *random, size_t length) {
    file *source = user;
    memcpy(random, source->bytes + source->used, length);
    source->used += length;
    draws++;
    return !happens("dry");
}

static void read_file(file *into, const char *name) {
    into->length = fread(into->bytes, 1, sizeof into->bytes, fopen(name, "rb"));
}

static size_t unpack(cruet_core_message *messages) {
    size_t count = 0;
    for (uint8_t *next = packed.bytes; next < packed.bytes + packed.length; count++) {
        unsigned word = next[0] | next[1] << 8, length = word & ~HASHED;
        messages[count] = (cruet_core_message){length ? next + 2 : NULL, length, word & HASHED};
        next += 2 + length;
    }
    return count;
}

static void sign(const cruet_core_message *messages, size_t count, size_t size, size_t drawn) {
    static uint8_t signatures[MOST * 1024];
    memset(signatures, 0xaa, sizeof signatures);
    size_t done = MOST;
    cruet_core_signer signer = {size, drawn, draw, &fixed};
    printf("\"error\": %d",
           cruet_core_sign_many(NULL, &signer, messages, count, signatures, &done));
    printf(", \"done\": %zu, \"signatures\": \"", done);
    for (size_t i = 0; i <= count * size; i++) { // and the byte after them
        printf("%02x", signatures[i]);
    }
    putchar('"');
}

static void verify(const cruet_core_message *messages, size_t count, size_t size) {
    bool valid[MOST];
    memset(valid, true, sizeof valid);
    printf("\"error\": %d, \"valid\": [",
           cruet_core_verify_many(NULL, messages, count, fixed.bytes, size, valid));
    for (size_t i = 0; i < count; i++) {
        printf("%s%d", i ? ", " : "", valid[i]);
    }
    putchar(']');
}

int main(int argc, char **argv) {
    const char *device = argv[1], *algorithm = argv[2], *kind = argv[3], *verb = argv[4];
    size_t signature_bytes = atoi(argv[5]), random_bytes = atoi(argv[6]);
    mishap = argv[argc - 1];
    read_file(&key, "key"), read_file(&fixed, "fixed"), read_file(&packed, "messages");
    cruet_core_message messages[MOST];
    size_t count = unpack(messages);
    if (cruet_uio_open(device) || !cruet_uio_open(device)) { // the second must be refused
        return EXIT_FAILURE;
    }

    cruet_core_buffers buffers = {.in[CRUET_CORE_ITEM_SECRET_KEY] = {key.bytes, key.length},
                                  .in[CRUET_CORE_ITEM_PUBLIC_KEY] = {key.bytes, key.length}};
    cruet_core_set_algorithm(NULL, cruet_core_find_algorithm(algorithm));
    if (!strcmp(kind, "secret")) {
        cruet_core_run(NULL, CRUET_CORE_COMMAND_LOAD_SECRET, &buffers);
    } else if (!strcmp(kind, "public")) {
        cruet_core_run(NULL, CRUET_CORE_COMMAND_LOAD_PUBLIC, &buffers);
    }
    printf("{\"warming\": %d, ", cruet_core_keep_warm(NULL));
    if (!strcmp(verb, "sign")) {
        sign(messages, count, signature_bytes, random_bytes);
    } else {
        verify(messages, count, signature_bytes);
    }
    printf(", \"key\": %d, \"cycles\": %u}\n", cruet_core_get_status(NULL).key,
           (unsigned)cruet_core_get_counters(NULL).cycles);
    cruet_uio_close();
    cruet_uio_close();
}
