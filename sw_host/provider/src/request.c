#include "request.h"

#include <stdio.h>
#include <string.h>

#include <openssl/crypto.h>

#include "agent.h"

enum {
    MAX_HELD_BYTES = 64 << 10
};

struct request {
    pkey_t *key;
    connection_t connection; /* none until sending begins */
    size_t held_len;
    uint8_t held[MAX_HELD_BYTES];
};

request_t *request_new(pkey_t *key) {
    request_t *request = allocate(key->provider, sizeof *request);
    if (request)
        request->key = key;
    return request;
}

static bool name_the_key(const pkey_t *key, int agent) {
    if (key->place == SECRET_SEALED) {
        const field_t fields[] = {{FIELD_SEALED, {key->secret, key->secret_len}},
                                  {FIELD_PIN, {key->pin, key->pin_len}}};
        return agent_request(key->provider, agent, AGENT_OP_SIGN, fields, key->pin_len ? 2 : 1);
    }
    /* With the public key, the agent can tell if the slot now holds another key. */
    char number[16];
    snprintf(number, sizeof number, "%u", key->slot);
    const field_t fields[] = {text_field(FIELD_SLOT, number),
                              text_field(FIELD_ALG, alg_name(key->instances.alg[0])),
                              {FIELD_PUBLIC, {key->public, key->public_len}}};
    return agent_request(key->provider, agent, AGENT_OP_SIGN, fields, COUNT(fields));
}

static bool has_begun_sending(const request_t *request) {
    return request->connection.owner != 0;
}

static bool begin_sending(request_t *request, turn_t *turn) {
    const pkey_t *key = request->key;
    if (!connection_is_ready(&turn->idle)) {
        connection_close(&turn->idle);
        if (!connection_open(&turn->idle, key->provider, &key->agent_address))
            return false;
    }
    request->connection = turn->idle;
    turn->idle = (connection_t){0};
    const int agent = request->connection.socket;
    return name_the_key(key, agent) &&
           agent_send_data(key->provider, agent, (span_t){request->held, request->held_len});
}

static bool may_go_on(const request_t *request) {
    const pkey_t *key = request->key;
    /* A server would try at every handshake, and each try makes the device wait longer. */
    if (key->pin_refused)
        return fail(key->provider, REASON_PASSPHRASE, "the PIN is wrong; load the key again");
    return !has_begun_sending(request) || connection_is_ours(&request->connection) ||
           fail(key->provider, REASON_AGENT,
                "this message was being sent before a fork, or its socket was closed; begin again");
}

bool request_add(request_t *request, span_t data) {
    pkey_t *key = request->key;
    if (!may_go_on(request))
        return false;
    if (!has_begun_sending(request)) {
        if (data.len <= MAX_HELD_BYTES - request->held_len) {
            if (data.len)
                memcpy(request->held + request->held_len, data.data, data.len);
            request->held_len += data.len;
            return true;
        }
        turn_t *turn = turn_take(key->provider, &key->turn);
        if (!turn)
            return false;
        const bool begun = begin_sending(request, turn);
        turn_end(turn);
        if (!begun)
            return false;
    }
    return agent_send_data(key->provider, request->connection.socket, data);
}

static bool refuses_the_pin(const reply_t *reply) {
    const span_t status = reply_field(reply, FIELD_STATUS);
    return status.len == strlen(AGENT_STATUS_PIN) &&
           !memcmp(status.data, AGENT_STATUS_PIN, status.len);
}

bool request_finish(request_t *request, uint8_t *signature, signature_check_t *check,
                    void *argument) {
    reply_t reply = {0};
    pkey_t *key = request->key;
    turn_t *turn = turn_take(key->provider, &key->turn);
    if (!turn)
        return false;
    const bool ok = may_go_on(request) &&
                    (has_begun_sending(request) || begin_sending(request, turn)) &&
                    agent_end_message(key->provider, request->connection.socket) &&
                    agent_receive(key->provider, request->connection.socket, &reply) &&
                    check(argument, reply_field(&reply, FIELD_SIGNATURE));
    /* After a failure the true reply may still come, and no later request must find it. */
    if (ok) {
        memcpy(signature, reply_field(&reply, FIELD_SIGNATURE).data, key_signature_bytes(key));
        connection_close(&turn->idle);
        turn->idle = request->connection;
        request->connection = (connection_t){0};
    }
    connection_close(&request->connection);
    if (refuses_the_pin(&reply))
        key->pin_refused = true;
    turn_end(turn);
    reply_free(&reply);
    return ok;
}

void request_free(request_t *request) {
    if (!request)
        return;
    connection_close(&request->connection);
    OPENSSL_cleanse(request->held, request->held_len); /* the message may be a secret */
    OPENSSL_free(request);
}
