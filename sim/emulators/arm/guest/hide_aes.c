// Linked with --wrap=getauxval, this makes the processor seem to lack the AES instructions, which
// every one that QEMU emulates has.
#include <sys/auxv.h>

unsigned long __real_getauxval(unsigned long type);

unsigned long __wrap_getauxval(unsigned long type) {
    return __real_getauxval(type) & ~(type == AT_HWCAP ? HWCAP_AES | HWCAP_PMULL : 0ul);
}
