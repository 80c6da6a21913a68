// The core's sponge is not used: a host can load its state, and the device secret must stay clear
// of that. This one is written for size, as it runs a few times for each key that is opened.

#include "keys/kmac.h"

#include "bytes.h"

enum {
    ROUNDS = 24,
    CSHAKE_SUFFIX = 0x04,
    LAST_PADDING_BIT = 0x80,
};

// The lanes in the order in which pi moves them, starting from lane 1.
static const uint8_t PI_CYCLE[24] = {10, 7,  11, 17, 18, 3, 5,  16, 8,  21, 24, 4,
                                     15, 23, 19, 13, 12, 2, 20, 14, 22, 9,  6,  1};

static uint64_t rotate(uint64_t lane, unsigned bits) {
    return lane << bits | lane >> (64 - bits);
}

static void theta(uint64_t lanes[25]) {
    uint64_t parity[1 + 5 + 1]; // the ends repeat, to save a division
    for (int x = 0; x < 5; x++) {
        parity[1 + x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
    }
    parity[0] = parity[5];
    parity[6] = parity[1];
    for (int x = 0; x < 5; x++) {
        uint64_t effect = parity[x] ^ rotate(parity[x + 2], 1);
        for (int lane = x; lane < 25; lane += 5) {
            lanes[lane] ^= effect;
        }
    }
}

// Along pi's cycle, rho's offsets are the triangular numbers.
static void rho_and_pi(uint64_t lanes[25]) {
    uint64_t moving = lanes[1];
    unsigned offset = 0;
    for (unsigned step = 0; step < sizeof PI_CYCLE; step++) {
        offset = (offset + step + 1) % 64;
        uint64_t displaced = lanes[PI_CYCLE[step]];
        lanes[PI_CYCLE[step]] = rotate(moving, offset);
        moving = displaced;
    }
}

static void chi(uint64_t lanes[25]) {
    for (uint64_t *row = lanes; row < lanes + 25; row += 5) {
        uint64_t first = row[0], second = row[1];
        row[0] ^= ~row[1] & row[2];
        row[1] ^= ~row[2] & row[3];
        row[2] ^= ~row[3] & row[4];
        row[3] ^= ~row[4] & first;
        row[4] ^= ~first & second;
    }
}

// The round constants come from the shift register of FIPS 202, algorithm 5.
static void iota(uint64_t lanes[25], uint8_t *shift_register) {
    for (unsigned bit = 1; bit <= 64; bit *= 2) {
        if (*shift_register & 1) {
            lanes[0] ^= (uint64_t)1 << (bit - 1);
        }
        *shift_register = (uint8_t)(*shift_register << 1 ^ (*shift_register & 0x80 ? 0x71 : 0));
    }
}

// Also pads the block with zeros, if it is not full.
static void end_block(kmac_t *kmac) {
    uint8_t shift_register = 1;
    for (int round = 0; round < ROUNDS; round++) {
        theta(kmac->lanes);
        rho_and_pi(kmac->lanes);
        chi(kmac->lanes);
        iota(kmac->lanes, &shift_register);
    }
    kmac->position = 0;
}

// Inlined into each encoder below, it would cost a kilobyte of ROM.
__attribute__((noinline)) void kmac_absorb(kmac_t *kmac, const void *data, size_t length) {
    for (size_t i = 0; i < length; i++) {
        kmac->bytes[kmac->position++] ^= ((const uint8_t *)data)[i];
        if (kmac->position == KMAC_RATE) {
            end_block(kmac);
        }
    }
}

static void absorb_byte(kmac_t *kmac, uint8_t byte) {
    kmac_absorb(kmac, &byte, 1);
}

// The standard's integers are big-endian, in the fewest bytes. Ours are below 2^16.
static uint8_t count_digits(size_t value) {
    return value > UINT8_MAX ? 2 : 1;
}

static void absorb_digits(kmac_t *kmac, size_t value) {
    for (int digit = count_digits(value) - 1; digit >= 0; digit--) {
        absorb_byte(kmac, (uint8_t)(value >> 8 * digit));
    }
}

static void left_encode(kmac_t *kmac, size_t value) {
    absorb_byte(kmac, count_digits(value));
    absorb_digits(kmac, value);
}

static void right_encode(kmac_t *kmac, size_t value) {
    absorb_digits(kmac, value);
    absorb_byte(kmac, count_digits(value));
}

static void encode_string(kmac_t *kmac, const void *data, size_t length) {
    left_encode(kmac, 8 * length);
    kmac_absorb(kmac, data, length);
}

static void end_bytepad(kmac_t *kmac) {
    if (kmac->position) {
        end_block(kmac);
    }
}

void kmac_begin(kmac_t *kmac, const uint8_t key[KMAC_KEY_BYTES], const char *purpose) {
    size_t purpose_length = 0;
    while (purpose[purpose_length]) {
        purpose_length++;
    }
    wipe(kmac, sizeof *kmac);
    left_encode(kmac, KMAC_RATE);
    encode_string(kmac, "KMAC", 4);
    encode_string(kmac, purpose, purpose_length);
    end_bytepad(kmac);
    left_encode(kmac, KMAC_RATE);
    encode_string(kmac, key, KMAC_KEY_BYTES);
    end_bytepad(kmac);
}

void kmac_finish(kmac_t *kmac, uint8_t *output, size_t length) {
    right_encode(kmac, 8 * length);
    kmac->bytes[kmac->position] ^= CSHAKE_SUFFIX;
    kmac->bytes[KMAC_RATE - 1] ^= LAST_PADDING_BIT;
    end_block(kmac);
    copy_bytes(output, kmac->bytes, length);
    wipe(kmac, sizeof *kmac);
}
