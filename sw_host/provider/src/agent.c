#include "agent.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include <openssl/crypto.h>

enum {
    MAX_DATA_BYTES = 1 << 20,
    MAX_FIELDS = 8,
};

field_t text_field(const char *name, const char *text) {
    return (field_t){name, {(const uint8_t *)text, strlen(text)}};
}

static bool lost(const provider_t *provider, ssize_t result) {
    const char *cause = result == 0       ? "it hung up"
                        : errno == EAGAIN ? "it stopped answering"
                                          : strerror(errno);
    return fail(provider, REASON_AGENT, "lost the agent: %s", cause);
}

/* ---- Sending ---- */

static uint8_t *put(uint8_t *next, const void *data, size_t len) {
    return (uint8_t *)memcpy(next, data, len) + len;
}

static uint8_t *put_length(uint8_t *next, size_t len) {
    for (int shift = 8 * (FRAME_LENGTH_BYTES - 1); shift >= 0; shift -= 8)
        *next++ = (uint8_t)(len >> shift);
    return next;
}

static bool send_all(const provider_t *provider, int agent, const uint8_t *data, size_t len) {
    while (len) {
        const ssize_t sent = send(agent, data, len, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent <= 0)
            return lost(provider, sent);
        data += sent;
        len -= (size_t)sent;
    }
    return true;
}

static bool send_frame(const provider_t *provider, int agent, const field_t *fields, size_t count) {
    size_t len = 0;
    for (size_t i = 0; i < count; i++)
        len += 1 + strlen(fields[i].name) + FRAME_LENGTH_BYTES + fields[i].value.len;
    uint8_t *frame = allocate(provider, FRAME_LENGTH_BYTES + len);
    if (!frame)
        return false;
    uint8_t *next = put_length(frame, len);
    for (size_t i = 0; i < count; i++) {
        *next++ = (uint8_t)strlen(fields[i].name);
        next = put(next, fields[i].name, strlen(fields[i].name));
        next =
            put(put_length(next, fields[i].value.len), fields[i].value.data, fields[i].value.len);
    }
    const bool ok = send_all(provider, agent, frame, FRAME_LENGTH_BYTES + len);
    OPENSSL_clear_free(frame, FRAME_LENGTH_BYTES + len); /* it may hold a PIN */
    return ok;
}

bool agent_request(const provider_t *provider, int agent, const char *operation,
                   const field_t *fields, size_t count) {
    field_t all[2 + MAX_FIELDS] = {text_field(FIELD_VERSION, AGENT_VERSION),
                                   text_field(FIELD_OP, operation)};
    if (count > MAX_FIELDS)
        return false;
    memcpy(all + 2, fields, count * sizeof *fields);
    return send_frame(provider, agent, all, 2 + count);
}

bool agent_send_data(const provider_t *provider, int agent, span_t data) {
    for (size_t sent = 0; sent < data.len; sent += MAX_DATA_BYTES) {
        const size_t left = data.len - sent;
        const field_t piece = {FIELD_DATA,
                               {data.data + sent, left < MAX_DATA_BYTES ? left : MAX_DATA_BYTES}};
        if (!send_frame(provider, agent, &piece, 1))
            return false;
    }
    return true;
}

bool agent_end_message(const provider_t *provider, int agent) {
    const field_t end = text_field(FIELD_END, "");
    return send_frame(provider, agent, &end, 1);
}

/* ---- Receiving ---- */

static size_t get_length(const uint8_t *data) {
    size_t len = 0;
    for (size_t i = 0; i < FRAME_LENGTH_BYTES; i++)
        len = len << 8 | data[i];
    return len;
}

static bool receive_all(const provider_t *provider, int agent, uint8_t *data, size_t len) {
    while (len) {
        const ssize_t received = recv(agent, data, len, 0);
        if (received < 0 && errno == EINTR)
            continue;
        if (received <= 0)
            return lost(provider, received);
        data += received;
        len -= (size_t)received;
    }
    return true;
}

static bool receive_frame(const provider_t *provider, int agent, reply_t *reply) {
    uint8_t length[FRAME_LENGTH_BYTES];
    reply_free(reply);
    if (!receive_all(provider, agent, length, sizeof length))
        return false;
    const size_t len = get_length(length);
    if (len > MAX_FRAME_BYTES)
        return fail(provider, REASON_AGENT, "what answered is not an agent");
    if (!(reply->data = allocate(provider, len + 1)))
        return false;
    return receive_all(provider, agent, reply->data, reply->len = len);
}

span_t reply_field(const reply_t *reply, const char *name) {
    for (size_t at = 0; at < reply->len;) {
        const size_t name_len = reply->data[at], at_value = at + 1 + name_len + FRAME_LENGTH_BYTES;
        if (at_value > reply->len)
            break;
        const size_t len = get_length(reply->data + at_value - FRAME_LENGTH_BYTES);
        if (len > reply->len - at_value)
            break;
        if (name_len == strlen(name) && !memcmp(reply->data + at + 1, name, name_len))
            return (span_t){reply->data + at_value, len};
        at = at_value + len;
    }
    return (span_t){0};
}

void reply_free(reply_t *reply) {
    OPENSSL_free(reply->data);
    *reply = (reply_t){0};
}

bool agent_receive(const provider_t *provider, int agent, reply_t *reply) {
    while (receive_frame(provider, agent, reply)) {
        /* OpenSSL gives a provider no other way to say "press the button". */
        const span_t notice = reply_field(reply, FIELD_NOTICE);
        if (notice.data)
            fprintf(stderr, "cruet: %.*s\n", (int)notice.len, (const char *)notice.data);
        const span_t error = reply_field(reply, FIELD_ERROR);
        if (error.data)
            return fail(provider, REASON_AGENT, "%.*s", (int)error.len, (const char *)error.data);
        if (reply_field(reply, FIELD_STATUS).data)
            return true;
    }
    return false;
}
