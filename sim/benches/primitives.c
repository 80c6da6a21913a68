// Entry points to libcruet's AES and SHAKE256, which the library itself does not export.

#include "aes.h"
#include "shake.h"

void aes_ctr_block(uint8_t *out, const uint8_t *key, const uint8_t *iv, uint32_t counter,
                   unsigned rounds) {
    cruet_aes aes;
    cruet_aes_init(&aes, key, iv, rounds);
    cruet_portable_aes_ctr(&aes, out, counter, 1);
}

void shake256(uint8_t *out, unsigned out_length, const uint8_t *data, unsigned length) {
    cruet_shake shake;
    cruet_shake_init(&shake, cruet_portable_keccak);
    cruet_shake_absorb(&shake, data, length);
    cruet_shake_squeeze(&shake, out, out_length);
}
