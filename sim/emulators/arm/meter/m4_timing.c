// Encodings are those of the Armv7-M Architecture Reference Manual, chapter A5.
#include "m4_timing.h"

enum {
    SLOWEST_DIVISION = 12
};

static bool is_wide(const uint16_t *code) {
    return code[0] >= 0xe800;
}

unsigned m4_size(const uint16_t *code) {
    return is_wide(code) ? 4 : 2;
}

static m4_transfer classify_narrow(uint16_t op) {
    if ((op & 0xf800) == 0x4800)
        return M4_LOAD; // from a literal pool
    if ((op & 0xf000) == 0x5000)
        return (op >> 9 & 7) >= 3 ? M4_LOAD : M4_STORE_REGISTER_OFFSET;
    if (op >= 0x6000 && op < 0xa000)
        return op & 0x0800 ? M4_LOAD : M4_STORE_IMMEDIATE_OFFSET;
    if ((op & 0xf600) == 0xb400 || (op & 0xf000) == 0xc000)
        return M4_MULTIPLE;
    return M4_NO_TRANSFER;
}

m4_transfer m4_classify(const uint16_t *code) {
    if (!is_wide(code))
        return classify_narrow(code[0]);
    if ((code[0] & 0xfa00) == 0xe800)
        return M4_MULTIPLE;
    if ((code[0] & 0xfe00) != 0xf800)
        return M4_NO_TRANSFER;
    if (code[0] & 0x0010)
        return M4_LOAD;
    const bool immediate = (code[0] & 0x0080) || (code[1] & 0x0800);
    return immediate ? M4_STORE_IMMEDIATE_OFFSET : M4_STORE_REGISTER_OFFSET;
}

unsigned m4_arithmetic_extra(const uint16_t *code) {
    if (!is_wide(code))
        return 0;
    const bool division = (code[0] & 0xffd0) == 0xfb90 && (code[1] & 0x00f0) == 0x00f0;
    const bool moves_two_words = (code[0] & 0xffe0) == 0xec40;
    return division ? SLOWEST_DIVISION - 1 : moves_two_words;
}

static unsigned misalignment_extra(uint64_t address, unsigned bytes) {
    if (bytes == 4)
        return address & 1 ? 2 : address >> 1 & 1;
    return bytes == 2 && (address & 1);
}

unsigned m4_access_extra(m4_transfer transfer, uint64_t address, unsigned bytes, bool after_load) {
    if (transfer == M4_MULTIPLE)
        return (bytes + 3) / 4;
    const bool own_cycle = transfer != M4_STORE_IMMEDIATE_OFFSET && !after_load;
    return own_cycle + misalignment_extra(address, bytes);
}
