#include "connection.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process.h"

static ino_t inode_of(int socket) {
    struct stat facts;
    return fstat(socket, &facts) == 0 && S_ISSOCK(facts.st_mode) ? facts.st_ino : 0;
}

static bool reach(const provider_t *provider, int agent, const struct sockaddr_un *address) {
    const struct timeval patience = {.tv_sec = AGENT_SILENCE_SECONDS};
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (agent < 0 || setsockopt(agent, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) ||
        setsockopt(agent, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) ||
        connect(agent, (const struct sockaddr *)address, sizeof *address) ||
        getsockopt(agent, SOL_SOCKET, SO_PEERCRED, &peer, &size))
        return fail(provider, REASON_AGENT, "cannot reach %s: %s; is `cruet agent` running?",
                    address->sun_path, strerror(errno));
    /* It is about to be told a PIN. */
    return peer.uid == geteuid() ||
           fail(provider, REASON_AGENT, "%s is another user's", address->sun_path);
}

bool connection_open(connection_t *connection, const provider_t *provider,
                     const address_t *remembered) {
    const address_t current = address_updated(remembered);
    const char *path = address_path(&current);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!*path)
        return fail(provider, REASON_AGENT,
                    "set " AGENT_VARIABLE " to the socket of `cruet agent`");
    if (strlen(path) >= sizeof address.sun_path)
        return fail(provider, REASON_AGENT, "the socket's path is too long");
    memcpy(address.sun_path, path, strlen(path));

    const int agent = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (reach(provider, agent, &address)) {
        *connection = (connection_t){process_identity(), agent, inode_of(agent)};
        return true;
    }
    if (agent >= 0)
        close(agent);
    return false;
}

static bool is_open(const connection_t *connection) {
    return connection->inode && connection->inode == inode_of(connection->socket);
}

bool connection_is_ours(const connection_t *connection) {
    return connection->owner == process_identity() && is_open(connection);
}

bool connection_is_ready(const connection_t *connection) {
    struct pollfd unread = {.fd = connection->socket, .events = POLLIN};
    return connection_is_ours(connection) && poll(&unread, 1, 0) == 0;
}

void connection_close(connection_t *connection) {
    /* A child's copy would otherwise keep the sealed key open on the device. */
    if (connection_is_ours(connection))
        shutdown(connection->socket, SHUT_RDWR);
    if (is_open(connection))
        close(connection->socket);
    *connection = (connection_t){0};
}
