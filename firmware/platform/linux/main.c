// The `uio` device: the firmware as a Linux program, with its link on standard input and output.

#define _POSIX_C_SOURCE 200809L

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "platform.h"
#include "port.h"
#include "uio.h"

// The firmware returns at its next read, so the core is wiped however the program is told to end.
static void close_the_link(int signal_number) {
    (void)signal_number;
    close(STDIN_FILENO);
}

int main(int argc, char **argv) {
    prctl(PR_SET_DUMPABLE, 0); // its memory holds keys
    const struct sigaction ending = {.sa_handler = close_the_link};
    const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        sigaction(signals[i], &ending, NULL);
    }

    port_open(uio_map(argc, argv));
    port_wipe(); // the last program may have been killed in the middle of an operation
    firmware_run();
    port_wipe();
}
