/* A message on its way to being signed or verified. It is hashed as it comes. */
#ifndef CRUET_PROVIDER_MESSAGE_H
#define CRUET_PROVIDER_MESSAGE_H

#include "key.h"

typedef struct message message_t;

message_t *message_begin(pkey_t *key, bool signing);
bool message_add(message_t *message, span_t data);

/* Either ends the message. `signature` has room for key_signature_bytes. */
bool message_sign(message_t *message, uint8_t *signature);
bool message_verify(message_t *message, span_t signature);

void message_free(message_t *message);

#endif
