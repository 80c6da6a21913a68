// libcruet's comparison of each kernel with its portable twin, as a guest. The job names the back
// end.
#include "platform.h"

#define main compare_kernels
#include "kernels.c"

static uint8_t *heap, *heap_end;

#ifndef __linux__
void *_sbrk(ptrdiff_t bytes) {
    if (bytes > heap_end - heap)
        return (void *)-1;
    heap += bytes;
    return heap - bytes;
}

// newlib's own needs a function that it lacks.
void *aligned_alloc(size_t alignment, size_t size) {
    void *memalign(size_t, size_t);
    return memalign(alignment, size);
}

void abort(void) {
    __builtin_trap();
}
#endif

int guest_main(const uint8_t *job, uint8_t *ram, size_t ram_bytes) {
    heap = ram;
    heap_end = ram + ram_bytes;
    return compare_kernels(2, (char *[]){"kernels", (char *)job, NULL});
}
