// Watches, and disturbs, the core inside the `rtl` device. sim/probe/probe.py is the other half.
//
// The device boots once. Standard input is a listening socket, and each connection to it gets a
// fork of the booted device. A connection begins with two lines:
//
//   action operation cycle seed pattern
//   a folder
//
// The action comes `cycle` cycles after the start of that operation, counting from 0. Events go to
// the folder's file `events`.

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <verilated_syms.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <optional>
#include <random>
#include <regex>
#include <sstream>
#include <vector>

#include "Vtop.h"

namespace {

constexpr long PATIENCE_CYCLES = 30000000; // in one operation; the firmware gives up sooner

struct Variable {
    std::string name;
    uint8_t *bytes;
    size_t words, word_bytes, word_bits;

    // Smaller arrays, and the sponge's 25 lanes, are flip-flops.
    bool is_memory() const {
        return words >= 16 && (words & (words - 1)) == 0;
    }

    bool top_bit() const {
        return bytes[(word_bits - 1) / 8] >> (word_bits - 1) % 8 & 1;
    }

    unsigned value() const {
        return word_bytes == 1 ? bytes[0] : *reinterpret_cast<const uint16_t *>(bytes);
    }
};

class Probe {
  public:
    Probe(Vtop &top, const std::string &settings, const std::string &folder)
        : top_(top), folder_(folder) {
        unsigned seed = 0;
        std::istringstream(settings) >> action_ >> action_operation_ >> action_cycle_ >> seed >>
            pattern_;
        random_.seed(seed);
        events_.open(folder_ + "/events");
        events_ << std::unitbuf;
        for (auto [scope_name, scope] : *top.contextp()->scopeNameMap()) {
            for (auto &[name, variable] : scope->varsp() ? *scope->varsp() : no_variables_) {
                state_.push_back({std::string(scope_name) + "." + name,
                                  static_cast<uint8_t *>(variable.datap()),
                                  variable.totalSize() / variable.entSize(), variable.entSize(),
                                  static_cast<size_t>(variable.entBits())});
            }
        }
        busy_ = find("u_operation.busy_o");
        command_ = find("u_operation.entry_q");
        next_address_ = find("u_sequencer.link_q");
        moving_ = find("u_mover.u_planner.running_q");
        chunk_ = find("u_path.gathered_q");
        chunk_data_ = find("u_path.data_q");
    }

    void after_edge() {
        cycle_++;
        if (busy_->value() && !was_busy_) {
            operation_++;
            cycle_ = 0;
            events_ << "start " << command_->value() << '\n';
        } else if (was_busy_ && !busy_->value()) {
            operation_ended();
        }
        was_busy_ = busy_->value();
        top_.rst_i = 0;
        if (action_ == "watch" && moving_->value()) {
            events_ << "moving " << cycle_ << ' ' << next_address_->value() - 1 << '\n';
        }
        bool is_due = operation_ > action_operation_ ||
                      (operation_ == action_operation_ && cycle_ >= action_cycle_);
        acted_ = acted_ || (is_due && act());
        if (cycle_ > PATIENCE_CYCLES) {
            _exit(0);
        }
    }

  private:
    const Variable *find(const std::string &ending) const {
        for (const Variable &variable : state_) {
            if (variable.name.find(ending) != std::string::npos) {
                return &variable;
            }
        }
        fprintf(stderr, "the core has no register %s\n", ending.c_str());
        _exit(1);
    }

    void operation_ended() {
        events_ << "end " << cycle_ << '\n';
        if (action_ == "dump" || action_ == "reset") {
            std::ofstream dump(folder_ + "/state-" + std::to_string(operation_));
            for (const Variable &variable : state_) {
                size_t size = variable.words * variable.word_bytes;
                dump << variable.name << ' ' << size << '\n';
                dump.write(reinterpret_cast<const char *>(variable.bytes), size);
            }
        }
        if (action_ == "reset" && acted_) {
            _exit(0); // the firmware was not reset, and would be confused
        }
    }

    // False if it has to wait.
    bool act() {
        if (action_ == "reset") {
            top_.rst_i = 1;
        } else if (action_ == "chunk") { // the low nibble holds an element in either field
            if (!chunk_->top_bit()) {
                return false;
            }
            flip(*chunk_data_, 0, random_() % 4);
        } else if (action_ == "register" || action_ == "memory") {
            flip_any(action_ == "memory");
        }
        return true;
    }

    // Any bit of a flip-flop, or of a memory word in use, whose name has the pattern in it. After a
    // wipe the words that are not in use are zero.
    void flip_any(bool in_memory) {
        std::regex pattern(pattern_);
        std::vector<std::pair<const Variable *, size_t>> words;
        std::vector<double> weights;
        for (const Variable &variable : state_) {
            bool wanted =
                variable.is_memory() == in_memory && std::regex_search(variable.name, pattern);
            for (size_t i = 0; wanted && i < variable.words; i++) {
                const uint8_t *word = variable.bytes + i * variable.word_bytes;
                if (!in_memory || std::any_of(word, word + variable.word_bytes, is_set)) {
                    words.emplace_back(&variable, i);
                    weights.push_back(variable.word_bits);
                }
            }
        }
        std::discrete_distribution<size_t> by_width(weights.begin(), weights.end());
        auto [variable, word] = words[by_width(random_)];
        flip(*variable, word, random_() % variable->word_bits);
    }

    void flip(const Variable &variable, size_t word, size_t bit) {
        variable.bytes[word * variable.word_bytes + bit / 8] ^= 1 << bit % 8;
        events_ << "flip " << variable.name << '[' << word << "][" << bit << "]\n";
    }

    static bool is_set(uint8_t byte) {
        return byte != 0;
    }

    Vtop &top_;
    std::string folder_, action_, pattern_;
    std::ofstream events_;
    std::mt19937_64 random_;
    std::vector<Variable> state_;
    VerilatedVarNameMap no_variables_;
    const Variable *busy_, *command_, *next_address_, *moving_, *chunk_, *chunk_data_;
    long action_operation_ = 0, action_cycle_ = 0, operation_ = -1, cycle_ = 0;
    bool acted_ = false, was_busy_ = false;
};

Vtop *observed;
std::optional<Probe> probe;

// Unbuffered, since what follows is the firmware's to read.
std::string read_line() {
    std::string line;
    for (char each; read(STDIN_FILENO, &each, 1) == 1 && each != '\n';) {
        line += each;
    }
    return line;
}

} // namespace

void observe(Vtop &top) {
    observed = &top;
    if (probe && top.clk_i) {
        probe->after_edge();
    }
}

extern "C" void __real_commands_boot();

// The linker puts this in the place of the firmware's commands_boot(). Only a fork returns. The
// first process ends when nobody holds the other end of its standard output.
extern "C" void __wrap_commands_boot() {
    __real_commands_boot();
    signal(SIGCHLD, SIG_IGN);
    pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {STDOUT_FILENO, 0, 0}};
    while (poll(ends, 2, -1) > 0 && !ends[1].revents) {
        int connection = accept(STDIN_FILENO, nullptr, nullptr);
        if (fork() == 0) {
            dup2(connection, STDIN_FILENO);
            dup2(connection, STDOUT_FILENO);
            atexit([] { _exit(0); }); // Verilator would wait for threads that a fork does not have
            std::string settings = read_line(), folder = read_line();
            probe.emplace(*observed, settings, folder);
            return;
        }
        close(connection);
    }
    _exit(0);
}
