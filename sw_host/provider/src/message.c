#include "message.h"

#include <openssl/rand.h>

#include "request.h"

enum {
    MAX_RANDOM_BYTES = 64
};

struct message {
    pkey_t *key;
    engine_t engines[2]; /* one for each instance that the key may be for */
    request_t *request;  /* null unless the coprocessor is to sign */
};

message_t *message_begin(pkey_t *key, bool signing) {
    message_t *message = allocate(key->provider, sizeof *message);
    if (!message)
        return NULL;
    message->key = key;
    const bool here = signing && key->place == SECRET_HERE;
    bool ok = true;
    for (size_t i = 0; ok && i < key->instances.count; i++)
        ok = engine_open(&message->engines[i], key->provider, key->instances.alg[i],
                         here ? CRUET_OP_SIGN : CRUET_OP_VERIFY);
    if (ok && (here || !signing || (message->request = request_new(key))))
        return message;
    message_free(message);
    return NULL;
}

bool message_add(message_t *message, span_t data) {
    const pkey_t *key = message->key;
    for (size_t i = 0; i < key->instances.count; i++)
        if (!succeeded(key->provider,
                       cruet_absorb(message->engines[i].context, data.data, data.len)))
            return false;
    return !message->request || request_add(message->request, data);
}

/* Where a public key fits both rounds, the signature's length says which it is. */
bool message_verify(message_t *message, span_t signature) {
    const pkey_t *key = message->key;
    for (size_t i = 0; i < key->instances.count; i++)
        if (cruet_verify(message->engines[i].context, signature.data, signature.len, key->public,
                         key->public_len) == CRUET_OK)
            return true;
    return fail(key->provider, REASON_BAD_SIGNATURE, "under %s",
                name_candidates(key->instances).text);
}

static bool sign_here(message_t *message, uint8_t *signature) {
    const pkey_t *key = message->key;
    uint8_t random[MAX_RANDOM_BYTES];
    const size_t random_len = cruet_alg_param(key->instances.alg[0], CRUET_PARAM_SIGN_RANDOM_BYTES);
    const bool ok = RAND_priv_bytes_ex(key->provider->library, random, sizeof random, 0) > 0 &&
                    succeeded(key->provider, cruet_sign(message->engines[0].context, signature,
                                                        key_signature_bytes(key), key->secret,
                                                        key->secret_len, random, random_len));
    OPENSSL_cleanse(random, sizeof random);
    return ok;
}

static bool is_its_signature(void *message, span_t signature) {
    return message_verify(message, signature);
}

bool message_sign(message_t *message, uint8_t *signature) {
    return message->request ? request_finish(message->request, signature, is_its_signature, message)
                            : sign_here(message, signature);
}

void message_free(message_t *message) {
    if (!message)
        return;
    for (size_t i = 0; i < COUNT(message->engines); i++)
        engine_close(&message->engines[i]);
    request_free(message->request);
    OPENSSL_free(message);
}
