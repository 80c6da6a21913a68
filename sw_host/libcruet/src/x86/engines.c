/* Compiled without vector flags: this file decides whether the others may run. */
#include "x86.h"

static bool has_avx2(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("aes") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

const cruet_engine cruet_avx2_engine = {
    .name = "avx2",
    .runs_here = has_avx2,
    .kernels = &cruet_avx2_kernels,
    .aes_ctr = cruet_aesni_ctr,
    .stream_setup = cruet_aesni_stream_setup,
    .stream_ctr = cruet_aesni_stream_ctr,
    .keccak = cruet_bmi_keccak,
};

#ifdef CRUET_EMULATE_GFNI
#define has_gfni has_avx2
#define cruet_vaes_stream_ctr cruet_aesni_stream_ctr
#else
#include <cpuid.h>
#include <stdatomic.h>

/* Not every compiler's runtime knows VAES, and in a virtual machine CPUID is slow. */
static bool has_gfni(void) {
    enum {
        UNKNOWN,
        ABSENT,
        PRESENT
    };
    static atomic_int known;
    if (known == UNKNOWN) {
        unsigned a, b, c, d;
        const bool present = has_avx2() && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
                             (c & bit_GFNI) && (c & bit_VAES);
        known = present ? PRESENT : ABSENT;
    }
    return known == PRESENT;
}
#endif

const cruet_engine cruet_gfni_engine = {
    .name = "gfni",
    .runs_here = has_gfni,
    .kernels = &cruet_gfni_kernels,
    .aes_ctr = cruet_aesni_ctr,
    .stream_setup = cruet_aesni_stream_setup,
    .stream_ctr = cruet_vaes_stream_ctr,
    .keccak = cruet_bmi_keccak,
};
