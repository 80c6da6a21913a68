// The host's ends of the two UART wires: 8 data bits, no parity, one stop bit.
#ifndef HARNESS_UART_H
#define HARNESS_UART_H

#include <cstdint>
#include <optional>

constexpr int UART_FRAME_CYCLES = 10 * CYCLES_PER_BIT;

class UartSender {
  public:
    bool idle() const {
        return cycle_ == UART_FRAME_CYCLES;
    }

    void start(uint8_t byte) {
        bits_ = 1u << 9 | byte << 1;
        cycle_ = 0;
    }

    // The wire's level for the next cycle.
    bool tick() {
        return idle() || (bits_ >> cycle_++ / CYCLES_PER_BIT & 1);
    }

  private:
    unsigned bits_ = 0;
    int cycle_ = UART_FRAME_CYCLES;
};

class UartReceiver {
  public:
    bool idle() const {
        return cycle_ < 0;
    }

    // Takes the wire's level for one cycle. A byte comes out in the middle of its stop bit.
    std::optional<uint8_t> tick(bool level) {
        if (idle() && level) {
            return {};
        }
        if (++cycle_ % CYCLES_PER_BIT != CYCLES_PER_BIT / 2) {
            return {};
        }
        if (cycle_ / CYCLES_PER_BIT < 9) {
            byte_ = byte_ >> 1 | level << 7;
            return {};
        }
        cycle_ = -1;
        return level ? std::optional(byte_) : std::nullopt;
    }

  private:
    uint8_t byte_ = 0;
    int cycle_ = -1;
};

#endif
