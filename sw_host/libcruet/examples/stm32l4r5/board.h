/* What the example needs from its board. */
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Flash is programmed this many aligned bytes at a time, and once between erasures. */
enum {
    BOARD_FLASH_UNIT = 8
};

/* The flash that is set aside for the secret key. It reads like any other memory. */
const uint8_t *board_key_flash(void);

/* Each returns false if the hardware fails. */
bool board_erase_key_flash(size_t len);
bool board_program_key_flash(size_t offset, const uint8_t unit[BOARD_FLASH_UNIT]);
bool board_random(uint8_t *out, size_t len);

/* The application, which the board starts. */
bool example_run(void);

#endif
