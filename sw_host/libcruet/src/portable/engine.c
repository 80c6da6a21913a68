#include "backend.h"

const cruet_engine cruet_portable_engine = {
    .name = "portable",
    .kernels = &cruet_portable_kernels,
    .aes_ctr = cruet_portable_aes_ctr,
    .keccak = cruet_portable_keccak,
};
