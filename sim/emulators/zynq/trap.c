// Linked into a program for 32-bit Arm, with --wrap=mmap, to put the simulated fabric on its bus.
//
// The device file holds the name of the fabric's socket, and its mapping is made inaccessible. Each
// load and store then faults, and is carried out here. As on a Zynq, a refusal is a SIGBUS; so is
// any instruction that is not a plain 32-bit load or store.

#define _GNU_SOURCE

#include <signal.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <ucontext.h>
#include <unistd.h>

#include "bus.h"

// LDR and STR of a word in the A32 encoding, with an offset and no write-back.
enum {
    WORD_TRANSFER_MASK = 0x0d600000,
    WORD_TRANSFER = 0x05000000,
    LOAD = 1 << 20,
    REGISTER_SHIFT = 12,
};

static int bus;
static char *window;
static size_t window_bytes;

void *__real_mmap(void *address, size_t length, int protection, int flags, int file, off_t offset);

static bool transfer(bus_message *message) {
    return send(bus, message, sizeof *message, 0) > 0 &&
           recv(bus, message, sizeof *message, 0) > 0 && message->kind != BUS_REFUSED;
}

static void on_fault(int signal_number, siginfo_t *fault, void *context) {
    unsigned long *registers = &((ucontext_t *)context)->uc_mcontext.arm_r0;
    size_t address = (size_t)((char *)fault->si_addr - window);
    if (address >= window_bytes) {
        signal(signal_number, SIG_DFL);
        return;
    }
    uint32_t instruction = *(uint32_t *)registers[15];
    unsigned long *target = &registers[instruction >> REGISTER_SHIFT & 15];
    bus_message message = {instruction & LOAD ? BUS_READ : BUS_WRITE, address, *target};
    if ((instruction & WORD_TRANSFER_MASK) != WORD_TRANSFER || address % 4 || !transfer(&message)) {
        signal(SIGBUS, SIG_DFL);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(SIGBUS);
    }
    *target = message.value;
    registers[15] += 4;
}

void *__wrap_mmap(void *address, size_t length, int protection, int flags, int file, off_t offset) {
    if (file < 0) {
        return __real_mmap(address, length, protection, flags, file, offset);
    }
    struct sockaddr_un fabric = {.sun_family = AF_UNIX};
    bus = socket(AF_UNIX, SOCK_DGRAM, 0);
    // Binding with no name has Linux choose one, for the replies to come to.
    if (bind(bus, (struct sockaddr *)&fabric, sizeof fabric.sun_family) ||
        pread(file, fabric.sun_path, sizeof fabric.sun_path - 1, 0) <= 0 ||
        connect(bus, (struct sockaddr *)&fabric, sizeof fabric)) {
        return MAP_FAILED;
    }
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    sigaction(SIGSEGV, &action, NULL);
    window_bytes = length;
    return window = __real_mmap(NULL, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
