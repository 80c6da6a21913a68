/* The client's side of the agent's protocol. See docs/agent.md. */
#ifndef CRUET_PROVIDER_AGENT_H
#define CRUET_PROVIDER_AGENT_H

#include "provider.h"

typedef struct {
    const char *name;
    span_t value;
} field_t;

field_t text_field(const char *name, const char *text);

/* `agent` is the socket of a connection. */
bool agent_request(const provider_t *provider, int agent, const char *operation,
                   const field_t *fields, size_t count);
bool agent_send_data(const provider_t *provider, int agent, span_t data);
bool agent_end_message(const provider_t *provider, int agent);

typedef struct {
    uint8_t *data;
    size_t len;
} reply_t;

/* Waits for the reply, and fails if it is a refusal. Free it either way. */
bool agent_receive(const provider_t *provider, int agent, reply_t *reply);
span_t reply_field(const reply_t *reply, const char *name);
void reply_free(reply_t *reply);

#endif
