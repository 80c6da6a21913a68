/* One back end to its users; which of these two serves them depends on the processor. */
#include "neon.h"

#ifdef __linux__
#include <sys/auxv.h>
#endif

static bool has_aes(void) {
#if defined(__APPLE__) || defined(__ARM_FEATURE_AES)
    return true;
#elif defined(__linux__)
    return getauxval(AT_HWCAP) & HWCAP_AES;
#else
    return false;
#endif
}

static bool lacks_aes(void) {
    return !has_aes();
}

const cruet_engine cruet_neon_aes_engine = {
    .name = "neon",
    .runs_here = has_aes,
    .kernels = &cruet_neon_kernels,
    .aes_ctr = cruet_neon_aes_ctr,
    .keccak = cruet_portable_keccak,
};

/* AES only ever sees public keys, so tables will do where the instructions are missing. */
const cruet_engine cruet_neon_engine = {
    .name = "neon",
    .runs_here = lacks_aes,
    .kernels = &cruet_neon_kernels,
    .aes_ctr = cruet_portable_aes_ctr,
    .keccak = cruet_portable_keccak,
};
