// Watches, and disturbs, the core inside the `rtl` device. sim/probe/probe.py is the other half.
//
// PROBE is "action cycle seed". The action happens that many cycles into the window, which opens
// when the core has saved the sponge state after a message that begins with MARKER. Events go to
// the file `events`, and with PROBE_DUMP set each operation leaves its final state in `state-N`.

#include <verilated_syms.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>
#include <vector>

#include "Vtop.h"

namespace {

constexpr char MARKER[] = "PROBE ME";
constexpr long PATIENCE_CYCLES = 250000;

struct Variable {
    std::string name;
    uint8_t *bytes;
    size_t words, word_bytes, word_bits;

    // Smaller arrays, and the sponge's 25 lanes, are flip-flops.
    bool is_memory() const {
        return words >= 16 && (words & (words - 1)) == 0;
    }
};

class Probe {
  public:
    explicit Probe(Vtop &top) : top_(top), folder_(getenv("PROBE_FOLDER")) {
        unsigned seed = 0;
        std::istringstream(getenv("PROBE")) >> action_ >> action_cycle_ >> seed;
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
        error_ = find("u_operation.error_o");
        attempts_ = find("u_controls.attempts_o");
    }

    void before_edge() {
        if (top_.s_axis_tvalid && !memcmp(&top_.s_axis_tdata, MARKER, 8)) {
            armed_ = true;
        }
        if (cycle_ >= 0 && top_.m_axis_tvalid && top_.m_axis_tready) {
            events_ << "beat " << top_.m_axis_tdata << ' ' << +top_.m_axis_tkeep << '\n';
        }
    }

    void after_edge() {
        if (cycle_ >= 0 || (armed_ && *attempts_)) {
            cycle_++;
        }
        if (was_busy_ && !*busy_) {
            operation_ended();
        }
        was_busy_ = *busy_;
        if (cycle_ == action_cycle_) {
            act();
        } else if (cycle_ > action_cycle_) {
            top_.rst_i = 0;
        }
        if (cycle_ > PATIENCE_CYCLES) {
            events_ << "hang\n";
            exit(0);
        }
    }

  private:
    const uint8_t *find(const std::string &ending) const {
        for (const Variable &variable : state_) {
            if (variable.name.find(ending) != std::string::npos) {
                return variable.bytes;
            }
        }
        fprintf(stderr, "the core has no register %s\n", ending.c_str());
        exit(1);
    }

    void operation_ended() {
        if (cycle_ < 0) {
            return;
        }
        events_ << "end " << cycle_ << ' ' << +*error_ << '\n';
        if (getenv("PROBE_DUMP")) {
            std::ofstream dump(folder_ + "/state-" + std::to_string(dumps_++));
            for (const Variable &variable : state_) {
                size_t size = variable.words * variable.word_bytes;
                dump << variable.name << ' ' << size << '\n';
                dump.write(reinterpret_cast<const char *>(variable.bytes), size);
            }
        }
        if (action_ == "reset" && cycle_ > action_cycle_) {
            exit(0); // the firmware was not reset, and would be confused
        }
    }

    void act() {
        if (action_ == "reset") {
            top_.rst_i = 1;
        } else if (action_ == "register" || action_ == "memory") {
            flip(action_ == "memory");
        }
    }

    // Any bit of any flip-flop, or of any memory word in use: after a wipe the others are zero.
    void flip(bool in_memory) {
        std::vector<std::pair<const Variable *, size_t>> words;
        std::vector<double> weights;
        for (const Variable &variable : state_) {
            for (size_t i = 0; variable.is_memory() == in_memory && i < variable.words; i++) {
                const uint8_t *word = variable.bytes + i * variable.word_bytes;
                if (!in_memory || std::any_of(word, word + variable.word_bytes, is_set)) {
                    words.emplace_back(&variable, i);
                    weights.push_back(variable.word_bits);
                }
            }
        }
        std::discrete_distribution<size_t> by_width(weights.begin(), weights.end());
        auto [variable, word] = words[by_width(random_)];
        size_t bit = random_() % variable->word_bits;
        variable->bytes[word * variable->word_bytes + bit / 8] ^= 1 << bit % 8;
        events_ << "flip " << variable->name << '[' << word << "][" << bit << "]\n";
    }

    static bool is_set(uint8_t byte) {
        return byte != 0;
    }

    Vtop &top_;
    std::string folder_, action_;
    std::ofstream events_;
    std::mt19937_64 random_;
    std::vector<Variable> state_;
    VerilatedVarNameMap no_variables_;
    const uint8_t *busy_, *error_, *attempts_;
    long action_cycle_ = 0, cycle_ = -1;
    int dumps_ = 0;
    bool armed_ = false, was_busy_ = false;
};

} // namespace

void observe(Vtop &top) {
    static Probe probe(top);
    if (top.clk_i) {
        probe.after_edge();
    } else {
        probe.before_edge();
    }
}
