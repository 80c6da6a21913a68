#include "keccak.h"

#include "shake.h"

void cruet_portable_keccak(uint64_t lanes[25]) {
    keccak_permute(lanes);
}
