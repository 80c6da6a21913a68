#include "cruet_core_batch.h"

static void wipe(volatile uint8_t *bytes, size_t length) {
    while (length)
        bytes[--length] = 0;
}

// The core cannot check what it signs with a key that streams, and would ask for it every time.
static cruet_core_error require_key(cruet_core *core, cruet_core_key key) {
    cruet_core_status status = cruet_core_wait(core);
    return status.key == key && !status.key_streams ? CRUET_CORE_ERROR_NONE
                                                    : CRUET_CORE_ERROR_SEQUENCE;
}

// The core does not know of a fault that the driver found, and its key may be what went wrong.
static cruet_core_error run(cruet_core *core, cruet_core_command command,
                            cruet_core_buffers *buffers) {
    cruet_core_error error = cruet_core_run(core, command, buffers);
    if (error == CRUET_CORE_ERROR_FAULT)
        cruet_core_run(core, CRUET_CORE_COMMAND_ZEROIZE, buffers);
    return error;
}

// The core asks only for the item that suits its command.
static void offer(cruet_core_buffers *buffers, const cruet_core_message *message) {
    const uint8_t *data = message->length ? message->data : (const uint8_t *)"";
    buffers->in[CRUET_CORE_ITEM_MESSAGE].data = data;
    buffers->in[CRUET_CORE_ITEM_MESSAGE].length = message->length;
    buffers->in[CRUET_CORE_ITEM_DIGEST] = buffers->in[CRUET_CORE_ITEM_MESSAGE];
}

cruet_core_error cruet_core_keep_warm(cruet_core *core) {
    cruet_core_buffers none = {0};
    cruet_core_error error = run(core, CRUET_CORE_COMMAND_EXPAND, &none);
    return error == CRUET_CORE_ERROR_PARAMETERS ? CRUET_CORE_ERROR_NONE : error;
}

static cruet_core_error sign(cruet_core *core, const cruet_core_signer *signer,
                             const cruet_core_message *message, uint8_t *signature) {
    uint8_t random[CRUET_CORE_MAX_RANDOM_BYTES];
    if (signer->random_bytes > sizeof random)
        return CRUET_CORE_ERROR_LENGTH;
    cruet_core_buffers buffers = {
        .in[CRUET_CORE_ITEM_RANDOM] = {random, signer->random_bytes},
        .out[CRUET_CORE_ITEM_SIGNATURE] = {signature, signer->signature_bytes, 0},
    };
    offer(&buffers, message);
    cruet_core_command command =
        message->hashed ? CRUET_CORE_COMMAND_SIGN_HASHED : CRUET_CORE_COMMAND_SIGN;
    cruet_core_error error = signer->draw(signer->user, random, signer->random_bytes)
                                 ? run(core, command, &buffers)
                                 : CRUET_CORE_ERROR_ABORTED;
    wipe(random, signer->random_bytes);
    bool is_short = buffers.out[CRUET_CORE_ITEM_SIGNATURE].length != signer->signature_bytes;
    return !error && is_short ? CRUET_CORE_ERROR_LENGTH : error;
}

cruet_core_error cruet_core_sign_many(cruet_core *core, const cruet_core_signer *signer,
                                      const cruet_core_message *messages, size_t count,
                                      uint8_t *signatures, size_t *done) {
    size_t made = 0, size = signer->signature_bytes;
    cruet_core_error error = require_key(core, CRUET_CORE_KEY_SECRET);
    while (!error && made < count) {
        error = sign(core, signer, &messages[made], signatures + made * size);
        made += !error;
    }
    if (made < count)
        wipe(signatures + made * size, (count - made) * size);
    if (done)
        *done = made;
    return error;
}

static cruet_core_error verify(cruet_core *core, const cruet_core_message *message,
                               const uint8_t *signature, size_t signature_bytes) {
    cruet_core_buffers buffers = {.in[CRUET_CORE_ITEM_SIGNATURE] = {signature, signature_bytes}};
    offer(&buffers, message);
    cruet_core_command command =
        message->hashed ? CRUET_CORE_COMMAND_VERIFY_HASHED : CRUET_CORE_COMMAND_VERIFY;
    cruet_core_error error = run(core, command, &buffers);
    return error == CRUET_CORE_ERROR_LENGTH ? CRUET_CORE_ERROR_INVALID_SIGNATURE : error;
}

cruet_core_error cruet_core_verify_many(cruet_core *core, const cruet_core_message *messages,
                                        size_t count, const uint8_t *signatures,
                                        size_t signature_bytes, bool *valid) {
    cruet_core_error worst = require_key(core, CRUET_CORE_KEY_PUBLIC);
    for (size_t i = 0; i < count; i++) {
        bool goes_on = !worst || worst == CRUET_CORE_ERROR_INVALID_SIGNATURE;
        cruet_core_error error =
            goes_on ? verify(core, &messages[i], signatures + i * signature_bytes, signature_bytes)
                    : worst;
        if (valid)
            valid[i] = !error;
        if (error)
            worst = error;
    }
    return worst;
}
