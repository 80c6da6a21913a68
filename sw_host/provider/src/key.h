/* A key. Once it is filled in, only its atomic fields change, so threads may share it. */
#ifndef CRUET_PROVIDER_KEY_H
#define CRUET_PROVIDER_KEY_H

#include <stdatomic.h>

#include "turn.h"
#include "types.h"

typedef enum {
    SECRET_NONE,
    SECRET_HERE,   /* `secret` is the secret key */
    SECRET_SEALED, /* `secret` is the body of a sealed key's file */
    SECRET_IN_SLOT,
} secret_place_t;

typedef struct {
    provider_t *provider;
    /* None while the key is empty. Two only for a public key that fits both rounds. */
    candidates_t instances;
    const key_type_t *type;
    uint8_t *public, *secret;
    size_t public_len, secret_len;
    secret_place_t place;
    unsigned slot;
    uint8_t *pin;
    size_t pin_len;
    atomic_bool pin_refused;
    address_t agent_address;
    turn_t *_Atomic turn;
} pkey_t;

pkey_t *key_new(const key_type_t *type);
void key_free(pkey_t *key);

/* A copy, with or without the means to sign. */
pkey_t *key_copy(const pkey_t *original, bool with_secret);

/* A public key of the instance whose name is given, with no terminator. */
pkey_t *key_from_name(const provider_t *provider, span_t name, span_t public);

/* These fill in an empty key, or fail and leave it empty. */
bool key_generate(pkey_t *key, const cruet_alg *alg);
bool key_set_public(pkey_t *key, candidates_t instances, span_t public);

/* `secret` may end with the public key, and `public` may be absent. Every byte that is given must
 * be what the seed generates, and that must leave one scheme. */
bool key_set_secret(pkey_t *key, candidates_t instances, span_t secret, span_t public);

/* Whether `len` is that of a secret key, with or without the public key after it. */
bool fits_secret_key(candidates_t instances, size_t len);

/* Passes the key to the callback of a decoder or a store, which takes it over. */
int key_deliver(pkey_t *key, OSSL_CALLBACK *callback, void *argument);

/* The length of the longest signature. */
size_t key_signature_bytes(const pkey_t *key);

/* A libcruet context and its workspace. */
typedef struct {
    cruet_ctx *context;
    void *workspace;
} engine_t;

bool engine_open(engine_t *engine, const provider_t *provider, const cruet_alg *alg, unsigned ops);
void engine_close(engine_t *engine);

/* False, and an error, unless `status` is CRUET_OK. */
bool succeeded(const provider_t *provider, cruet_status status);

#endif
