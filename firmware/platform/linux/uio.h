// cruet_core_queued, reached through a UIO device. sw_host/cruet/uio.py finds, opens and locks it.
#ifndef LINUX_UIO_H
#define LINUX_UIO_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "cruet_core_regs.h"

// The index of a register of cruet_queues.
#define QUEUE(name) ((CRUET_CORE_BRIDGE_OFFSET + CRUET_CORE_QUEUE_##name) / 4)

// The registers, as words. The program's one argument is the device's descriptor.
static inline volatile uint32_t *uio_map(int argc, char **argv) {
    int descriptor = argc == 2 ? atoi(argv[1]) : -1;
    void *registers =
        mmap(NULL, 2 * CRUET_CORE_BRIDGE_OFFSET, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (registers == MAP_FAILED) {
        perror("cannot map the registers");
        exit(EXIT_FAILURE);
    }
    return registers;
}

#endif
