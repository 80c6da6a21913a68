// One access to the simulated fabric, and its reply: each is a datagram on a Unix socket.
#ifndef ZYNQ_BUS_H
#define ZYNQ_BUS_H

#include <stdint.h>

enum {
    BUS_READ,
    BUS_WRITE,
    BUS_COUNT,   // how many accesses there have been to this address
    BUS_REFUSED, // only in a reply
};

typedef struct {
    uint32_t kind, address, value;
} bus_message;

#endif
