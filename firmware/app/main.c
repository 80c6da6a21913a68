// Sessions: each request of the current one is carried out once, however often it arrives.

#include "bytes.h"
#include "commands.h"
#include "link/frame.h"
#include "platform.h"

static frame_t request;

// A reply is kept, in case it has to be sent again, until the host is sure to have had it: that is
// at the next request, or in a run of those that share the window, BATCH_WINDOW requests later.
typedef struct {
    bool in_use;
    bool in_window;
    uint32_t baud; // to change to once it has left, unless 0
    frame_t frame;
} reply_t;

static reply_t replies[BATCH_WINDOW];

static struct {
    bool open;
    uint32_t nonce;    // the session field of the HELLO that opened it
    uint32_t token;    // the session field of every later request
    uint16_t sequence; // of the last request
    unsigned newest;   // its place in `replies`
} session;

// Leaves the kept replies alone, since the sender may be a stranger to the session.
static void refuse(status_t status) {
    frame_wipe(&request);
    request.header.code = status;
    frame_send(&request);
}

static void discard(reply_t *reply) {
    frame_wipe(&reply->frame);
    reply->in_use = reply->in_window = false;
    reply->baud = 0;
}

static reply_t *begin_reply(void) {
    uint8_t code = request.header.code;
    bool in_window = code == COMMAND_BATCH || code == COMMAND_DATA || code == COMMAND_POLL;
    if (in_window && replies[session.newest].in_window) {
        session.newest = (session.newest + 1) % BATCH_WINDOW;
        discard(&replies[session.newest]);
    } else {
        for (unsigned place = 0; place < BATCH_WINDOW; place++) {
            discard(&replies[place]);
        }
    }
    session.sequence = request.header.sequence;
    reply_t *reply = &replies[session.newest];
    reply->in_use = true;
    reply->in_window = in_window;
    reply->frame.header = (frame_header_t){
        .code = STATUS_OK,
        .sequence = request.header.sequence,
        .session = request.header.session,
    };
    return reply;
}

static reply_t *kept_reply(const frame_header_t *header) {
    for (reply_t *reply = replies; reply != replies + BATCH_WINDOW; reply++) {
        const frame_header_t *kept = &reply->frame.header;
        if (reply->in_use && kept->session == header->session &&
            kept->sequence == header->sequence) {
            return reply;
        }
    }
    return NULL;
}

// The token depends on every earlier nonce. Frames hidden in a message, which a damaged header can
// expose, therefore cannot open a session and go on to use it.
static reply_t *open_session(void) {
    commands_end_session();
    session.open = true;
    session.nonce = request.header.session;
    session.token = crc32_update(session.token, &session.nonce, sizeof session.nonce);
    reply_t *reply = begin_reply();
    const hello_t hello = {.session = session.token};
    frame_append(&reply->frame, &hello, sizeof hello);
    return reply;
}

static reply_t *carry_out(void) {
    reply_t *reply = begin_reply();
    status_t status = commands_run(&request, &reply->frame);
    reply->frame.header.code = status;
    for (unsigned place = 0; status == STATUS_FAULT && place < BATCH_WINDOW; place++) {
        frame_wipe(&replies[place].frame); // it may hold part of a secret key
        replies[place].frame.header.code = status;
    }
    if (status == STATUS_OK && request.header.code == COMMAND_SET_BAUD) {
        reply->baud = ((const baud_t *)request.payload.bytes)->baud;
    } else if (status == STATUS_OK && request.header.code == COMMAND_CLOSE) {
        reply->baud = START_BAUD;
    }
    return reply;
}

// Returns the reply to send, if any. Not inlined: the stack is wiped only below the caller's frame.
static __attribute__((noinline)) reply_t *handle(const frame_header_t *header) {
    if (header->code >= STATUS_OK) {
        return NULL; // an echo of our own reply
    }
    if (header->version != PROTOCOL_VERSION) {
        refuse(STATUS_VERSION);
        return NULL;
    }
    reply_t *kept = kept_reply(header);
    if (kept) {
        return kept;
    }
    if (header->code == COMMAND_HELLO) {
        bool is_stale = session.open && header->session == session.nonce;
        return is_stale ? NULL : open_session();
    }
    if (!session.open || header->session != session.token) {
        refuse(STATUS_NO_SESSION);
        return NULL;
    }
    return header->sequence == (uint16_t)(session.sequence + 1) ? carry_out() : NULL;
}

void firmware_tick(void) {
    commands_expire();
}

void firmware_run(void) {
    platform_show(LED_BUSY);
    platform_set_baud(START_BAUD);
    wipe(&session, sizeof session);
    wipe(replies, sizeof replies);
    commands_boot();
    for (platform_show(commands_leds()); frame_receive(&request); platform_show(commands_leds())) {
        platform_show(commands_leds() | LED_BUSY);
        reply_t *reply = handle(&request.header);
        frame_wipe(&request);
        platform_wipe_stack();
        if (reply) {
            frame_send(&reply->frame);
        }
        if (reply && reply->baud) {
            platform_set_baud(reply->baud);
        }
    }
}
