/* What the test programs share. They exit with 0 only if every CHECK holds. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cruet.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define CHECK_OK(call) CHECK((call) == CRUET_OK)

_Noreturn void fail(const char *file, int line, const char *condition);

/* Each thread has its own repeatable generator. */
void seed_random(uint64_t seed);
size_t random_below(size_t limit);

/* At an odd address, and ending where its allocation ends, so that ASan sees any overrun. */
typedef struct {
    uint8_t *data;
    size_t len;
} buffer;

buffer random_buffer(size_t len);
buffer copy_of(buffer original);
buffer from_hex(const char *hex);
void release(buffer b);
bool same(buffer a, buffer b);

/* Spreads a buffer over a pointer argument and a length argument. */
#define BOTH(b) (b).data, (b).len

/* A context, and everything that passes through it, each filled with random bytes at first. */
typedef struct {
    const cruet_alg *alg;
    cruet_ctx *ctx;
    buffer workspace, seed, salt, message, public_key, secret_key, signature;
} session;

const cruet_alg *find(const char *name);
buffer buffer_for(const cruet_alg *alg, cruet_param length);
session open_session(const cruet_alg *alg, const char *backend);
void close_session(session *s);

cruet_status keygen(session *s);
cruet_status sign(session *s);
cruet_status verify(session *s);

#endif
