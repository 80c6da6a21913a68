#define _DEFAULT_SOURCE

#include "cruet_uio.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "cruet_core.h"
#include "port.h"
#include "uio.h"

#ifndef CRUET_SYSFS
#define CRUET_SYSFS "/sys/class"
#endif

enum {
    MAPPED_BYTES = 2 * CRUET_CORE_BRIDGE_OFFSET,
    LINE_BYTES = 16,
};

static int descriptor = -1;
static void *registers = MAP_FAILED;

// Leaves `line` as it is if there is no such file.
static void read_sysfs(char line[LINE_BYTES], const char *kind, const char *entry,
                       const char *attribute) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s/%s", CRUET_SYSFS, kind, entry, attribute);
    FILE *file = fopen(path, "r");
    if (file) {
        if (!fgets(line, LINE_BYTES, file)) {
            line[0] = '\0';
        }
        fclose(file);
    }
}

// Linux is asked first, since a read at an address that nothing answers can hang a Zynq.
static const char *check_with_linux(const char *path) {
    char real[PATH_MAX], name[LINE_BYTES] = "", state[LINE_BYTES] = "operating\n";
    if (!realpath(path, real)) {
        return strerror(errno);
    }
    read_sysfs(name, "uio", strrchr(real, '/') + 1, "name");
    if (strncmp(name, "cruet", strlen("cruet"))) {
        return "it is not a UIO device named cruet";
    }
    read_sysfs(state, "fpga_manager", "fpga0", "state");
    return strcmp(state, "operating\n") ? "the FPGA is not running a design" : NULL;
}

static const char *lock_and_map(const char *path) {
    descriptor = open(path, O_RDWR | O_SYNC | O_CLOEXEC);
    if (descriptor < 0) {
        return strerror(errno);
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB)) {
        return "it is in use by another program";
    }
    registers = mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return registers == MAP_FAILED ? "its registers cannot be mapped" : NULL;
}

// One register at a time, and only by reading: anything more may disturb another design.
static const char *check_the_core(volatile uint32_t *words) {
    if (words[CRUET_CORE_REG_ID / 4] != CRUET_CORE_ID) {
        return "the FPGA holds another design";
    }
    if (words[QUEUE(MAGIC)] != CRUET_CORE_QUEUES_MAGIC) {
        return "the core is not a cruet_core_queued";
    }
    port_open(words);
    return cruet_core_probe(NULL) ? NULL : "the core is of another version; rebuild the bitstream";
}

static void let_go(void) {
    if (registers != MAP_FAILED) {
        munmap(registers, MAPPED_BYTES);
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    registers = MAP_FAILED;
    descriptor = -1;
}

const char *cruet_uio_open(const char *path) {
    if (descriptor >= 0) {
        return "this process has a core open already";
    }
    const char *problem = check_with_linux(path);
    problem = problem ? problem : lock_and_map(path);
    problem = problem ? problem : check_the_core(registers);
    if (problem) {
        let_go();
        return problem;
    }
    port_wipe(); // the last program may have been killed in the middle of an operation
    return NULL;
}

void cruet_uio_close(void) {
    if (descriptor >= 0) {
        port_wipe();
        let_go();
    }
}
