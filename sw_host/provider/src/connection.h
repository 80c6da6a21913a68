/* A connection to the agent. Only the process that opened it may use it: a reply goes to whoever
 * reads first, and the pieces of two messages would be signed as one. */
#ifndef CRUET_PROVIDER_CONNECTION_H
#define CRUET_PROVIDER_CONNECTION_H

#include <sys/types.h>

#include "provider.h"

/* All zero if there is none. */
typedef struct {
    uint64_t owner;
    int socket;
    ino_t inode; /* a daemon closes every descriptor, and the number then goes to another file */
} connection_t;

bool connection_open(connection_t *connection, const provider_t *provider,
                     const address_t *remembered);

/* Whether this process opened it, and has it still. */
bool connection_is_ours(const connection_t *connection);

/* The same, and the agent has neither hung up nor sent anything that is unread. */
bool connection_is_ready(const connection_t *connection);

/* Its owner ends it for every process. Another process only lets go of its own copy. */
void connection_close(connection_t *connection);

#endif
