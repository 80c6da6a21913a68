// The firmware's KMAC as a filter: kmac PURPOSE LENGTH < key and data > output.
// Valgrind takes the input for undefined, and so reports any branch or address that it decides.

#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

#include "keys/kmac.h"

int main(int argc, char **argv) {
    static uint8_t input[4096], output[KMAC_RATE];
    size_t given = fread(input, 1, sizeof input, stdin);
    if (argc != 3 || given < KMAC_KEY_BYTES) {
        return EXIT_FAILURE;
    }
    VALGRIND_MAKE_MEM_UNDEFINED(input, given);
    size_t length = strtoul(argv[2], NULL, 10);
    kmac_t kmac;
    kmac_begin(&kmac, input, argv[1]);
    kmac_absorb(&kmac, input + KMAC_KEY_BYTES, given - KMAC_KEY_BYTES);
    kmac_finish(&kmac, output, length);
    VALGRIND_MAKE_MEM_DEFINED(output, length);
    return fwrite(output, 1, length, stdout) == length ? EXIT_SUCCESS : EXIT_FAILURE;
}
