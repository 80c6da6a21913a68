/* Generated from libcruet's table by `make registers`. Do not edit. */
// clang-format off
#ifndef FIRMWARE_SELFTEST_ANSWERS_H
#define FIRMWARE_SELFTEST_ANSWERS_H

#define SELFTEST_TEXT "Cruet tests itself at power-up.."
#define SELFTEST_PUBLIC_KEY_BYTES 1104
#define SELFTEST_SIGNATURE_BYTES 44
#define SELFTEST_KNOWN_ANSWERS \
    {{{0, 3, 8, 28, 12, 12, 1, 1, 1, 10, 32, 16}}, 0x56abf6ce}, \
    {{{0, 3, 4, 32, 16, 16, 1, 1, 1, 10, 32, 16}}, 0x229475a8},

#endif
