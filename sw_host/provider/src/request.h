/* A request that the coprocessor sign one message.
 *
 * A short message is held back until it ends. So a process may have any number under way, and after
 * a fork both parent and child can finish one. A longer message is sent as it comes, on a
 * connection of its own, and only the process that began to send it can go on. */
#ifndef CRUET_PROVIDER_REQUEST_H
#define CRUET_PROVIDER_REQUEST_H

#include "key.h"

typedef struct request request_t;

request_t *request_new(pkey_t *key);
bool request_add(request_t *request, span_t data);

/* Whether this is a signature of the request's own message. If not, it adds an error. */
typedef bool signature_check_t(void *argument, span_t signature);

/* Ends the message and waits. `signature` has room for key_signature_bytes, and gets only what has
 * passed the check. */
bool request_finish(request_t *request, uint8_t *signature, signature_check_t *check,
                    void *argument);

void request_free(request_t *request);

#endif
