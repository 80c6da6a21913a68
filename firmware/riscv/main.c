// Sessions: each request of the current one is carried out once, however often it arrives.

#include "bytes.h"
#include "commands.h"
#include "frame.h"
#include "platform.h"

static frame_t request;
static frame_t reply; // kept until the next request, in case it has to be sent again

static struct {
    bool open;
    uint32_t nonce; // the session field of the HELLO that opened it
    uint32_t token; // the session field of every later request
} session;

// Leaves the kept reply alone, since the sender may be a stranger to the session.
static void refuse(status_t status) {
    frame_wipe(&request);
    request.header.code = status;
    frame_send(&request);
}

static void begin_reply(void) {
    frame_wipe(&reply);
    reply.header = (frame_header_t){
        .code = STATUS_OK,
        .sequence = request.header.sequence,
        .session = request.header.session,
    };
}

// The token depends on every earlier nonce. Frames hidden in a message, which a damaged header can
// expose, therefore cannot open a session and go on to use it.
static void open_session(void) {
    commands_end_session();
    session.open = true;
    session.nonce = request.header.session;
    session.token = crc32_update(session.token, &session.nonce, sizeof session.nonce);
    begin_reply();
    const hello_t hello = {.session = session.token};
    frame_append(&reply, &hello, sizeof hello);
}

// Returns whether to send `reply`.
static bool handle(const frame_header_t *header) {
    bool is_hello = header->code == COMMAND_HELLO;
    if (header->code >= STATUS_OK) {
        return false; // an echo of our own reply
    }
    if (header->version != PROTOCOL_VERSION) {
        refuse(STATUS_VERSION);
        return false;
    }
    if (session.open && header->session == reply.header.session &&
        header->sequence == reply.header.sequence) {
        return true;
    }
    if (is_hello) {
        bool is_stale = session.open && header->session == session.nonce;
        if (!is_stale) {
            open_session();
        }
        return !is_stale;
    }
    if (!session.open || header->session != session.token) {
        refuse(STATUS_NO_SESSION);
        return false;
    }
    if (header->sequence != (uint16_t)(reply.header.sequence + 1)) {
        return false;
    }
    begin_reply();
    reply.header.code = commands_run(&request, &reply);
    return true;
}

void firmware_run(void) {
    platform_show(LED_BUSY);
    wipe(&session, sizeof session);
    commands_boot();
    for (platform_show(commands_leds()); frame_receive(&request); platform_show(commands_leds())) {
        platform_show(commands_leds() | LED_BUSY);
        bool answers = handle(&request.header);
        frame_wipe(&request);
        platform_wipe_stack();
        if (answers) {
            frame_send(&reply);
        }
    }
}
