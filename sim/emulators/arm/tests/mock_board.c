// The example's board under QEMU. The job is its randomness; its flash, which it replies with,
// obeys the STM32's rules: erase first, then program each unit once.
#include <string.h>

#include "board.h"
#include "platform.h"

#define MPU_CTRL (*(volatile uint32_t *)0xe000ed94)

enum {
    FLASH_OFFSET = 1 << 20, // within the job's memory, which the MPU keeps read-only
    ERASED = 0xff
};

static const uint8_t *unused_random;
static uint8_t *flash;
static size_t erased_bytes;

static void protect(bool on) {
    __asm__ volatile("dsb" ::: "memory");
    MPU_CTRL = on;
    __asm__ volatile("dsb\nisb" ::: "memory");
}

const uint8_t *board_key_flash(void) {
    return flash;
}

bool board_erase_key_flash(size_t len) {
    protect(false);
    memset(flash, ERASED, erased_bytes = len);
    protect(true);
    return true;
}

bool board_program_key_flash(size_t offset, const uint8_t unit[BOARD_FLASH_UNIT]) {
    if (offset % BOARD_FLASH_UNIT || offset >= erased_bytes || offset == WORN_OUT_OFFSET)
        return false;
    for (size_t i = 0; i < BOARD_FLASH_UNIT; i++)
        if (flash[offset + i] != ERASED)
            return false;
    protect(false);
    memcpy(flash + offset, unit, BOARD_FLASH_UNIT);
    protect(true);
    return true;
}

bool board_random(uint8_t *out, size_t len) {
    memcpy(out, unused_random, len);
    unused_random += len;
    return true;
}

int guest_main(const uint8_t *job, uint8_t *ram, size_t ram_bytes) {
    (void)ram, (void)ram_bytes;
    unused_random = job;
    flash = (uint8_t *)job + FLASH_OFFSET;
    const bool passed = example_run();
    platform_reply(&passed, sizeof passed);
    platform_reply(flash, erased_bytes);
    return 0;
}
