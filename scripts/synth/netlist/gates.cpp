// Evaluates the table of LUTs, flip-flops and memories that netlist.py writes. Nets 0 and 1 are
// the constants, and whatever is undefined is 0.

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace {

using Nets = std::vector<uint32_t>;

struct Memory {
    std::vector<uint8_t> bits;
    size_t width;
    Nets write_address, write_data, write_enable;
};

struct ReadPort {
    size_t memory;
    Nets address, data;
};

// A LUT, or with no output read port number `truth`.
struct Step {
    uint64_t truth;
    uint32_t output, inputs[6];
};

class Gates {
  public:
    explicit Gates(const char *path) : table_(path) {
        for (std::string kind; table_ >> kind;) {
            parse(kind);
        }
        evaluate(0, early_steps_);
    }

    void cycle(const uint32_t *inputs, uint32_t *outputs) {
        for (size_t i = 0; i < inputs_.size(); i++) {
            values_[inputs_[i]] = inputs[i / 32] >> i % 32 & 1;
        }
        evaluate(early_steps_, steps_.size());
        clock();
        evaluate(0, early_steps_);
        std::fill_n(outputs, (outputs_.size() + 31) / 32, 0);
        for (size_t i = 0; i < outputs_.size(); i++) {
            outputs[i / 32] |= uint32_t{values_[outputs_[i]]} << i % 32;
        }
    }

  private:
    uint64_t number() {
        uint64_t value = 0;
        table_ >> value;
        return value;
    }

    Nets nets() {
        Nets list(number());
        for (uint32_t &net : list) {
            net = number();
            values_.resize(std::max<size_t>(values_.size(), net + 1));
        }
        return list;
    }

    void parse(const std::string &kind) {
        if (kind == "ports") {
            inputs_ = nets();
            outputs_ = nets();
        } else if (kind == "flop") {
            Nets ends = nets();
            flops_.push_back({ends[0], ends[1], 0});
        } else if (kind == "memory") {
            std::string contents;
            table_ >> contents;
            memories_.emplace_back();
            for (char bit : contents) {
                memories_.back().bits.push_back(bit == '1');
            }
        } else if (kind == "write") {
            memories_.back().write_address = nets();
            memories_.back().write_data = nets();
            memories_.back().write_enable = nets();
        } else if (kind == "read") {
            steps_.push_back({read_ports_.size(), 0, {}});
            read_ports_.push_back({number(), nets(), nets()});
            memories_[read_ports_.back().memory].width = read_ports_.back().data.size();
        } else if (kind == "lut") {
            steps_.push_back({number(), 0, {}});
            Nets inputs = nets();
            std::copy(inputs.begin(), inputs.end(), steps_.back().inputs);
            steps_.back().output = nets()[0];
        } else {
            early_steps_ = steps_.size();
        }
    }

    size_t value_of(const uint32_t *nets, size_t count) const {
        size_t value = 0;
        for (size_t i = 0; i < count; i++) {
            value |= size_t{values_[nets[i]]} << i;
        }
        return value;
    }

    uint8_t &bit(Memory &memory, size_t word, size_t index) {
        return memory.bits[(word * memory.width + index) % memory.bits.size()];
    }

    void evaluate(size_t first, size_t end) {
        for (const Step *step = steps_.data() + first; step != steps_.data() + end; step++) {
            if (step->output) {
                values_[step->output] = step->truth >> value_of(step->inputs, 6) & 1;
                continue;
            }
            const ReadPort &port = read_ports_[step->truth];
            size_t word = value_of(port.address.data(), port.address.size());
            for (size_t i = 0; i < port.data.size(); i++) {
                values_[port.data[i]] = bit(memories_[port.memory], word, i);
            }
        }
    }

    void clock() {
        for (Memory &memory : memories_) {
            size_t word = value_of(memory.write_address.data(), memory.write_address.size());
            for (size_t i = 0; i < memory.write_data.size(); i++) {
                if (values_[memory.write_enable[i]]) {
                    bit(memory, word, i) = values_[memory.write_data[i]];
                }
            }
        }
        for (Flop &flop : flops_) {
            flop.next = values_[flop.input];
        }
        for (const Flop &flop : flops_) {
            values_[flop.output] = flop.next;
        }
    }

    struct Flop {
        uint32_t input, output;
        uint8_t next;
    };

    std::ifstream table_;
    std::vector<uint8_t> values_ = {0, 1};
    Nets inputs_, outputs_;
    std::vector<Flop> flops_;
    std::vector<Memory> memories_;
    std::vector<ReadPort> read_ports_;
    std::vector<Step> steps_;
    size_t early_steps_ = 0; // these do not depend on the inputs
};

} // namespace

extern "C" void gates_cycle(const char *table, const uint32_t *inputs, uint32_t *outputs) {
    static Gates gates(table);
    gates.cycle(inputs, outputs);
}
