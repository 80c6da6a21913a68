// The `sim` device: the whole SoC, with standard input and output on the pins of its UART.
//
// Three things are skipped for speed. The coprocessor's clock stops while it is quiescent and not
// addressed, which shortens only its count of waits. While the firmware waits for a byte that has
// not come, its time jumps a second for each real one. And a bit takes four cycles, whatever speed
// the firmware has set.
//
// +lockstep=1     input waits until the firmware is idle, so no cycle depends on the host's pace
// +baud=N         bits take their true time: the host starts at 1 Mbaud, and then changes to N
// +clock_error=F  with that, the SoC's clock is fast by this fraction
// +timing=FILE    bytes skip the wires, and the clock runs only while there is work to do; keeps
//                 there the cycles that the last request took
// +state=FOLDER   ends by saving what soc_state.vlt lists, resetting, and saving it again;
//                 the UART's checksum, before the reset, gets a file of its own

#include <poll.h>
#include <unistd.h>
#include <verilated_syms.h>

#include <cstdio>
#include <cstring>
#include <deque>
#include <fstream>
#include <utility>

#include "link/protocol.h"
#include "panel.h"
#include "platform.h"
#include "simulation.h"
#include "uart.h"

namespace {

constexpr int RESET_CYCLES = 16;
constexpr int CORE_SETTLE_CYCLES = 16;

// Longer than the firmware takes to check a frame that it has read, before it lights LED_BUSY.
constexpr long CHECKSUM_CYCLES = 16384;

// How often to look for input, and pass on output, while time is running.
constexpr long EXCHANGE_CYCLES = 2048;

// Longer than the waiting firmware takes to look at the time.
constexpr long TICK_CYCLES = 4096;

constexpr int SLEEP_MS = 1000;

// The shortest bit that the SoC's receiver follows, in the unit of its register.
constexpr uint32_t HURRIED_STEP = 1u << 30;

// One of the UART's buffers, and the end of it that belongs to the wire.
class UartBuffer {
  public:
    UartBuffer(const VerilatedVar &words, const VerilatedVar &end, const VerilatedVar &level)
        : words_(static_cast<CData *>(words.datap())), depth_(words.totalSize()),
          end_(*static_cast<SData *>(end.datap())), level_(*static_cast<SData *>(level.datap())) {
    }

    bool push(uint8_t byte) {
        if (level_ == depth_) {
            return false;
        }
        level_++;
        next() = byte;
        return true;
    }

    std::optional<uint8_t> pop() {
        if (!level_) {
            return {};
        }
        level_--;
        return next();
    }

  private:
    CData &next() {
        return words_[std::exchange(end_, (end_ + 1) % depth_)];
    }

    CData *words_;
    size_t depth_;
    SData &end_, &level_;
};

class Board {
  public:
    Board(int argc, char **argv) : simulation_(argc, argv), top_(simulation_.top) {
        panel_open(&panel_);
        top_.button_absent = false;
        reset();
        load_secret();
        step_ = static_cast<uint32_t *>(variable("uart_bit_step")->datap());
        first_step_ = *step_;
        soc_cycles_ = static_cast<uint64_t *>(variable("cycle_count")->datap());
        baud_ = atof(simulation_.option("baud").c_str());
        clock_hz_ = CLOCK_HZ * (1 + atof(simulation_.option("clock_error").c_str()));
        timing_file_ = simulation_.option("timing");
        lockstep_ = !simulation_.option("lockstep").empty() || !timing_file_.empty();
    }

    // Requests appear whole in the UART's buffer, and replies leave its other one as they are
    // written. So no cycle is spent waiting for a wire, and none passes that is not counted.
    void run_without_wires() {
        UartBuffer requests{*variable("uart_rx_words"), *variable("uart_rx_head"),
                            *variable("uart_rx_level")};
        UartBuffer replies{*variable("uart_tx_words"), *variable("uart_tx_tail"),
                           *variable("uart_tx_level")};
        const auto *starved = static_cast<const CData *>(variable("uart_starved")->datap());
        do {
            long cycles = 0;
            for (; !input_.empty() && requests.push(input_.front()); input_.pop_front()) {
            }
            do {
                *step_ = 0; // the transmitter takes nothing
                clock_what_moves();
                cycles++;
                if (auto byte = replies.pop()) {
                    output_.push_back(static_cast<char>(*byte));
                }
            } while (!*starved);
            if (!output_.empty()) {
                std::ofstream(timing_file_) << cycles;
            }
            write_output();
        } while (!input_.empty() || read_input(true));
    }

    void run() {
        if (!timing_file_.empty()) {
            return run_without_wires();
        }
        do {
            for (long cycle = 0; cycle < EXCHANGE_CYCLES; cycle++) {
                tick();
            }
        } while (exchange());

        if (std::string folder = simulation_.option("state"); !folder.empty()) {
            // The UART's buffers forget a byte a cycle.
            for (long cycle = 0; cycle < TICK_CYCLES + WINDOW_BYTES || top_.leds & LED_BUSY;
                 cycle++) {
                tick();
            }
            save_state(folder + "/last");
            std::ofstream(folder + "/checksum")
                << *static_cast<IData *>(variable("uart_checksum")->datap());
            reset();
            while (!(top_.leds & (LED_READY | LED_FAULT))) {
                tick();
            }
            save_state(folder + "/after-reset");
        }
    }

  private:
    const VerilatedVar *variable(const char *name) {
        return top_.contextp()->scopeFind("TOP.cruet_soc")->varFind(name);
    }

    void reset() {
        top_.uart_rx = top_.rst = 1;
        for (int cycle = 0; cycle < RESET_CYCLES; cycle++) {
            clock(true);
        }
        top_.rst = 0;
    }

    // Into the end of the ROM, as in a bitstream. The CPU has not run yet.
    void load_secret() {
        const VerilatedVar *rom = variable("rom");
        char *end = static_cast<char *>(rom->datap()) + rom->totalSize();
        std::memcpy(end - sizeof panel_.secret, panel_.secret, sizeof panel_.secret);
    }

    void save_state(const std::string &path) {
        std::ofstream file(path, std::ios::binary);
        for (const auto &[scope_name, scope] : *top_.contextp()->scopeNameMap()) {
            if (scope->varsp()) {
                for (const auto &[name, variable] : *scope->varsp()) {
                    if (std::strcmp(name, "rom") != 0) { // which holds the device secret
                        file.write(static_cast<const char *>(variable.datap()),
                                   variable.totalSize());
                    }
                }
            }
        }
    }

    void clock(bool with_core) {
        top_.clk = top_.core_clk = 0;
        simulation_.half_cycle();
        top_.clk = 1;
        top_.core_clk = with_core;
        simulation_.half_cycle();
    }

    void clock_what_moves() {
        bool core_active = top_.core_addressed || !top_.core_quiescent;
        core_cycles_left_ = core_active ? CORE_SETTLE_CYCLES : std::max(core_cycles_left_ - 1, 0);
        clock(core_cycles_left_ > 0);
        if (top_.leds & LED_BUSY && ++busy_cycles_ % CYCLES_PER_MS == 0) {
            top_.button = panel_button(&panel_);
        }
    }

    double bits_per_cycle() {
        if (baud_ > 0) {
            return (*step_ == first_step_ ? double{START_BAUD} : baud_) / clock_hz_;
        }
        *step_ = HURRIED_STEP;
        return HURRIED_STEP / 0x1p32;
    }

    void tick() {
        double speed = bits_per_cycle();
        // A hurried host would outrun the firmware, so it waits for each byte to be taken.
        if (sender_.idle() && !input_.empty() && (top_.uart_rx_ready || baud_ > 0)) {
            sender_.start(input_.front());
            input_.pop_front();
        }
        if (!sender_.idle() || !top_.uart_rx_ready) {
            cycles_to_sleep_ = CHECKSUM_CYCLES;
        } else if (top_.leds & LED_BUSY && !receiver_.idle()) {
            cycles_to_sleep_ = TICK_CYCLES; // the last frame is being answered, so it was checked
        }
        top_.uart_rx = sender_.tick(speed);
        clock_what_moves();
        if (auto byte = receiver_.tick(top_.uart_tx, speed)) {
            output_.push_back(static_cast<char>(*byte));
        }
        if (top_.leds & LED_BUSY || !receiver_.idle()) {
            cycles_to_sleep_ = std::max<long>(cycles_to_sleep_, EXCHANGE_CYCLES);
        }
        cycles_to_sleep_--;
    }

    // Input is read before output leaves, so that no host answers in the cycle that it was told.
    bool exchange() {
        bool sleeps = input_.empty() && cycles_to_sleep_ <= 0 && output_.empty();
        bool open = (lockstep_ && !sleeps) || read_input(sleeps);
        write_output();
        return open;
    }

    void write_output() {
        if (!output_.empty()) {
            fwrite(output_.data(), 1, output_.size(), stdout);
            fflush(stdout);
            output_.clear();
        }
    }

    // False once the host has gone.
    bool read_input(bool wait) {
        pollfd input = {STDIN_FILENO, POLLIN, 0};
        int ready = poll(&input, 1, !wait ? 0 : lockstep_ ? -1 : SLEEP_MS);
        panel_read_events(&panel_);
        top_.button_absent = panel_.no_button;
        panel_.skipped_ms += wait && !ready && !panel_.clock_stopped ? SLEEP_MS : 0;
        if (uint64_t skipped_ms = std::exchange(panel_.skipped_ms, 0)) {
            *soc_cycles_ += skipped_ms * CYCLES_PER_MS;
            cycles_to_sleep_ = std::max(cycles_to_sleep_, TICK_CYCLES);
        }
        if (std::exchange(panel_.wants_reset, false)) {
            reset();
            return true; // the line idles for a while before the next byte
        }
        if (ready <= 0) {
            return true;
        }
        uint8_t bytes[4096];
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        input_.insert(input_.end(), bytes, bytes + std::max<ssize_t>(count, 0));
        return count > 0;
    }

    Simulation simulation_;
    Vtop &top_;
    UartSender sender_;
    UartReceiver receiver_;
    std::deque<uint8_t> input_;
    std::string output_, timing_file_;
    uint32_t *step_, first_step_;
    uint64_t *soc_cycles_;
    double baud_, clock_hz_;
    bool lockstep_;
    panel_t panel_{};
    long busy_cycles_ = 0;
    int core_cycles_left_ = CORE_SETTLE_CYCLES;
    long cycles_to_sleep_ = CHECKSUM_CYCLES;
};

} // namespace

int main(int argc, char **argv) {
    std::make_unique<Board>(argc, argv)->run();
}
