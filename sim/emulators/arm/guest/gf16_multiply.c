// Meters each function of gf16_multiply.S on the job's planes with each scalar, and replies with
// the sums.
#include <string.h>

#include "platform.h"

typedef void multiplication(uint32_t planes[8], unsigned scalar);
multiplication multiply_in_tower, multiply_in_direct, multiply_in_nothing;

static __attribute__((noipa)) void measure(multiplication *multiply, const uint8_t *job,
                                           unsigned scalar) {
    uint32_t planes[8];
    memcpy(planes, job, sizeof planes);
    meter_start();
    multiply(planes, scalar);
    meter_stop();
    platform_reply(planes, sizeof planes / 2);
}

int guest_main(const uint8_t *job, uint8_t *ram, size_t ram_bytes) {
    (void)ram;
    (void)ram_bytes;
    multiplication *const forms[] = {multiply_in_tower, multiply_in_direct, multiply_in_nothing};
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++)
        for (unsigned scalar = 0; scalar < 16; scalar++)
            measure(forms[form], job, scalar);
    return 0;
}
