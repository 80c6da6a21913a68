/* The portable permutation, compiled with ANDN and RORX. */
#include "portable/keccak.h"

#include "x86.h"

void cruet_bmi_keccak(uint64_t lanes[25]) {
    keccak_permute(lanes);
}
