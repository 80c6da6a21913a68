#include "address.h"

#include <stdio.h>
#include <stdlib.h>

address_t address_updated(const address_t *before) {
    address_t now = *before;
    const char *named = secure_getenv("CRUET_AGENT"), *folder = secure_getenv("XDG_RUNTIME_DIR");
    if (named && *named)
        snprintf(now.named, sizeof now.named, "%s", named);
    if (folder && *folder)
        snprintf(now.standard, sizeof now.standard, "%s/cruet/agent.sock", folder);
    return now;
}

const char *address_path(const address_t *address) {
    return *address->named ? address->named : address->standard;
}
