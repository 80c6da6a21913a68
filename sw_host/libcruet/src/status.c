#include "cruet.h"

const char *cruet_status_text(cruet_status status) {
    static const char *const texts[] = {
        [CRUET_OK] = "success",
        [CRUET_ERROR_SIGNATURE] = "the signature is not valid",
        [CRUET_ERROR_ARGUMENT] = "an argument is null or out of range",
        [CRUET_ERROR_KEY_LENGTH] = "the key has the wrong length for this algorithm",
        [CRUET_ERROR_RANDOM_LENGTH] = "the randomness has the wrong length for this algorithm",
        [CRUET_ERROR_OUTPUT_SIZE] = "an output buffer is too small",
        [CRUET_ERROR_WORKSPACE] = "the workspace is too small for this operation",
        [CRUET_ERROR_UNKNOWN_ALG] = "no algorithm has that name",
        [CRUET_ERROR_AMBIGUOUS_ALG] = "that name fits several algorithms",
        [CRUET_ERROR_BACKEND] = "that back end is not in this build or not for this processor",
        [CRUET_ERROR_UNSUPPORTED] = "this algorithm or this build does not support that",
        [CRUET_ERROR_ATTEMPTS] = "signing ran out of attempts; the secret key may be damaged",
        [CRUET_ERROR_WRITE] = "the key could not be written",
        [CRUET_ERROR_RANDOMNESS] = "no randomness is to be had",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

const char *cruet_version(void) {
    return CRUET_VERSION;
}
