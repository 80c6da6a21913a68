// Runs a guest as a process, in a folder that holds job.bin. It writes reply.bin there.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "platform.h"

enum {
    RAM_BYTES = 32 << 20
};

static FILE *reply;

static void fail(const char *what) {
    perror(what);
    exit(EXIT_FAILURE);
}

void platform_reply(const void *data, size_t len) {
    if (fwrite(data, 1, len, reply) != len)
        fail("reply.bin");
}

void platform_mark_stack(void) {
}

size_t platform_stack_used(void) {
    return 0;
}

void meter_start(void) {
}

void meter_stop(void) {
    __asm__ volatile("nop");
} // unlike meter_start, so never merged with it

int main(void) {
    static _Alignas(64) uint8_t ram[RAM_BYTES];
    const int file = open("job.bin", O_RDONLY);
    if (file < 0)
        fail("job.bin");
    const void *job = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (job == MAP_FAILED)
        fail("job.bin");
    if (!(reply = fopen("reply.bin", "wb")))
        fail("reply.bin");
    const int status = guest_main(job, ram, sizeof ram);
    if (fclose(reply))
        fail("reply.bin");
    return status;
}
