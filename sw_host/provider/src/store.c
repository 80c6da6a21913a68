/* The URI cruet:slot=N, which names a key in a slot of the agent's device. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/store.h>

#include "agent.h"
#include "key.h"

static const char PREFIX[] = "cruet:slot=";

typedef struct {
    provider_t *provider;
    unsigned slot;
    int expected; /* an OSSL_STORE_INFO type, or 0 for any */
    bool ended;
} store_t;

static void *open_store(void *provider, const char *uri) {
    const char *number = strncasecmp(uri, PREFIX, strlen(PREFIX)) ? "" : uri + strlen(PREFIX);
    const size_t digits = strspn(number, "0123456789");
    if (digits < 1 || digits > 6 || number[digits]) {
        fail(provider, REASON_BAD_KEY, "write a slot as %s0, %s1 and so on", PREFIX, PREFIX);
        return NULL;
    }
    store_t *store = allocate(provider, sizeof *store);
    if (store) {
        store->provider = provider;
        store->slot = (unsigned)strtoul(number, NULL, 10);
    }
    return store;
}

static const OSSL_PARAM *settable_params(void *provider UNUSED) {
    static const OSSL_PARAM params[] = {OSSL_PARAM_int(OSSL_STORE_PARAM_EXPECT, NULL),
                                        OSSL_PARAM_END};
    return params;
}

static int set_params(void *object, const OSSL_PARAM params[]) {
    const OSSL_PARAM *expected = OSSL_PARAM_locate_const(params, OSSL_STORE_PARAM_EXPECT);
    return !expected || OSSL_PARAM_get_int(expected, &((store_t *)object)->expected);
}

static pkey_t *ask_for_public_key(const store_t *store) {
    const provider_t *provider = store->provider;
    connection_t agent;
    if (!connection_open(&agent, provider, &provider->agent_address))
        return NULL;
    char number[16];
    snprintf(number, sizeof number, "%u", store->slot);
    const field_t slot = text_field(FIELD_SLOT, number);
    reply_t reply = {0};
    pkey_t *key = NULL;
    if (agent_request(provider, agent.socket, AGENT_OP_PUBLIC_KEY, &slot, 1) &&
        agent_receive(provider, agent.socket, &reply))
        key = key_from_name(provider, reply_field(&reply, FIELD_ALG),
                            reply_field(&reply, FIELD_PUBLIC));
    reply_free(&reply);
    connection_close(&agent);
    return key;
}

static int load(void *object, OSSL_CALLBACK *callback, void *argument,
                OSSL_PASSPHRASE_CALLBACK *ask UNUSED, void *ask_argument UNUSED) {
    store_t *store = object;
    store->ended = true;
    pkey_t *key = ask_for_public_key(store);
    if (!key)
        return 0;
    key->slot = store->slot;
    key->place = store->expected == OSSL_STORE_INFO_PUBKEY ? SECRET_NONE : SECRET_IN_SLOT;
    return key_deliver(key, callback, argument);
}

static int has_ended(void *object) {
    return ((store_t *)object)->ended;
}

static int close_store(void *store) {
    OPENSSL_free(store);
    return 1;
}

const OSSL_DISPATCH store_functions[] = {
    FUNCTION(STORE_OPEN, store_open, open_store),
    FUNCTION(STORE_SETTABLE_CTX_PARAMS, store_settable_ctx_params, settable_params),
    FUNCTION(STORE_SET_CTX_PARAMS, store_set_ctx_params, set_params),
    FUNCTION(STORE_LOAD, store_load, load),
    FUNCTION(STORE_EOF, store_eof, has_ended),
    FUNCTION(STORE_CLOSE, store_close, close_store),
    END_OF_FUNCTIONS,
};
