#include "address.h"

#include <stdio.h>
#include <stdlib.h>

#include "host.h"

address_t address_updated(const address_t *before) {
    address_t now = *before;
    const char *named = secure_getenv(AGENT_VARIABLE),
               *folder = secure_getenv(AGENT_FOLDER_VARIABLE);
    if (named && *named)
        snprintf(now.named, sizeof now.named, "%s", named);
    if (folder && *folder)
        snprintf(now.standard, sizeof now.standard, "%s/" AGENT_SOCKET_IN_FOLDER, folder);
    return now;
}

const char *address_path(const address_t *address) {
    return *address->named ? address->named : address->standard;
}
