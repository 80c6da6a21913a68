#include "jobs/operations.h"

#include "link/protocol.h"

enum {
    FROM_STORE = START_FROM_SLOT | START_FROM_SEALED
};

static const operation_t OPERATIONS[] = {
    [CRUET_CORE_COMMAND_ZEROIZE] = {.role = ROLE_NONE},
    [CRUET_CORE_COMMAND_KEYGEN] = {.role = ROLE_BRINGS_KEY,
                                   .allowed_flags = FROM_STORE | START_PUBLIC_ONLY,
                                   .sends_keys = true},
    [CRUET_CORE_COMMAND_EXPORT] = {.role = ROLE_USES_KEY, .sends_keys = true},
    [CRUET_CORE_COMMAND_LOAD_SECRET] = {.role = ROLE_BRINGS_KEY, .allowed_flags = FROM_STORE},
    [CRUET_CORE_COMMAND_LOAD_PUBLIC] = {.role = ROLE_BRINGS_KEY},
    [CRUET_CORE_COMMAND_SIGN] = {.role = ROLE_SIGNS,
                                 .allowed_flags = START_HOLD,
                                 .held_item = CRUET_CORE_ITEM_SIGNATURE},
    [CRUET_CORE_COMMAND_VERIFY] = {.role = ROLE_VERIFIES},
    [CRUET_CORE_COMMAND_CHECK] = {.role = ROLE_CHECKS, .drops = CACHE_EXPANDED},
    [CRUET_CORE_COMMAND_SIGN_HASHED] = {.role = ROLE_SIGNS,
                                        .allowed_flags = START_HOLD,
                                        .held_item = CRUET_CORE_ITEM_SIGNATURE},
    [CRUET_CORE_COMMAND_VERIFY_HASHED] = {.role = ROLE_VERIFIES},
    [CRUET_CORE_COMMAND_EXPAND] = {.role = ROLE_USES_KEY, .makes = CACHE_EXPANDED},
    [CRUET_CORE_COMMAND_DERIVE] = {.role = ROLE_USES_KEY},
    [CRUET_CORE_COMMAND_FINGERPRINT] = {.role = ROLE_USES_KEY, .held_item = CRUET_CORE_ITEM_DIGEST},
};

const operation_t *operation_of(unsigned code) {
    bool listed = code < sizeof OPERATIONS / sizeof *OPERATIONS;
    return &OPERATIONS[listed ? code : CRUET_CORE_COMMAND_ZEROIZE];
}
