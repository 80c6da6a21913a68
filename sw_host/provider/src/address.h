/* Where the agent's socket is. A server may clear its workers' environment, so what that said is
 * remembered: when the provider is loaded, and again when a key is. */
#ifndef CRUET_PROVIDER_ADDRESS_H
#define CRUET_PROVIDER_ADDRESS_H

#include <sys/un.h>

/* Each is empty until its variable has been seen. One that fills its array was too long. */
typedef struct {
    char named[sizeof(struct sockaddr_un)];    /* from CRUET_AGENT */
    char standard[sizeof(struct sockaddr_un)]; /* from XDG_RUNTIME_DIR */
} address_t;

/* What the environment says now, and otherwise what it said before. */
address_t address_updated(const address_t *before);

/* Empty if there is none. */
const char *address_path(const address_t *address);

#endif
