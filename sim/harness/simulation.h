// A Verilated model, with an FST waveform if the build traces and the command line names a file.
#ifndef HARNESS_SIMULATION_H
#define HARNESS_SIMULATION_H

#include <verilated.h>
#if VM_TRACE
#include <verilated_fst_c.h>
#endif

template <class Model> class Simulation {
  public:
    Simulation([[maybe_unused]] int argc, [[maybe_unused]] char **argv) {
#if VM_TRACE
        if (argc > 1) {
            context_.traceEverOn(true);
            top.trace(&waveform_, 99);
            waveform_.open(argv[1]);
        }
#endif
    }

    ~Simulation() {
        top.final();
#if VM_TRACE
        waveform_.close();
#endif
    }

    // Evaluates the inputs as they stand, for half a period of a 100 MHz clock.
    void half_cycle() {
        top.eval();
#if VM_TRACE
        if (waveform_.isOpen()) {
            waveform_.dump(context_.time());
        }
        context_.timeInc(5);
#endif
    }

  private:
    struct SingleThreaded : VerilatedContext {
        SingleThreaded() {
            threads(1);
        }
    } context_;
#if VM_TRACE
    VerilatedFstC waveform_;
#endif

  public:
    Model top{&context_};
};

#endif
