#include "m4.h"

const cruet_engine cruet_m4_engine = {
    .name = "m4",
    .kernels = &cruet_m4_kernels,
    .aes_ctr = cruet_m4_aes_ctr,
    .keccak = cruet_m4_keccak,
};
