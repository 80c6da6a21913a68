// The `rtl` device: the firmware, compiled for the host, drives the ports of cruet_core.
// The core's clock runs only while the firmware is talking to it.

#include "cruet_core.h"
#include "simulation.h"

extern "C" {
#include "platform.h"
}

namespace {

constexpr int RESET_CYCLES = 4;

Simulation *simulation;
Vtop *top;

// After this the outputs are what the next rising edge will see.
void fall() {
    top->clk_i = 0;
    simulation->half_cycle();
}

void rise() {
    top->clk_i = 1;
    simulation->half_cycle();
}

// Runs the clock until an edge at which `signal` is high, and returns `value` as it was then.
uint32_t await(const CData &signal, const IData &value = 0) {
    for (;;) {
        fall();
        bool high = signal;
        uint32_t sampled = value;
        rise();
        if (high) {
            return sampled;
        }
    }
}

} // namespace

uint32_t cruet_core_read(cruet_core *, uint32_t offset) {
    top->s_axil_araddr = offset;
    top->s_axil_arvalid = 1;
    await(top->s_axil_arready);
    top->s_axil_arvalid = 0;
    return await(top->s_axil_rvalid, top->s_axil_rdata);
}

void cruet_core_write(cruet_core *, uint32_t offset, uint32_t value) {
    top->s_axil_awaddr = offset;
    top->s_axil_wdata = value;
    top->s_axil_awvalid = top->s_axil_wvalid = 1;
    await(top->s_axil_awready); // the core takes address and data together
    top->s_axil_awvalid = top->s_axil_wvalid = 0;
    await(top->s_axil_bvalid);
}

// An offer is not held, so AXI allows it only when it is sure to be taken.
bool cruet_core_try_push(cruet_core *, const cruet_core_beat *beat) {
    if (!top->s_axis_tready) {
        return false;
    }
    top->s_axis_tdata = beat->data;
    top->s_axis_tkeep = beat->keep;
    top->s_axis_tlast = beat->last;
    top->s_axis_tvalid = 1;
    await(top->s_axis_tready);
    top->s_axis_tvalid = 0;
    top->s_axis_tdata = 0;
    return true;
}

bool cruet_core_try_pop(cruet_core *, cruet_core_beat *beat) {
    if (!top->m_axis_tvalid) {
        return false;
    }
    *beat = {top->m_axis_tdata, top->m_axis_tkeep, top->m_axis_tid, top->m_axis_tlast != 0};
    top->m_axis_tready = 1;
    await(top->m_axis_tvalid);
    top->m_axis_tready = 0;
    return true;
}

int main(int argc, char **argv) {
    auto owner = std::make_unique<Simulation>(argc, argv);
    simulation = owner.get();
    top = &simulation->top;
    top->s_axil_wstrb = 0xf;
    top->s_axil_bready = top->s_axil_rready = 1;
    top->s_axil_awvalid = top->s_axil_wvalid = top->s_axil_arvalid = 0;
    top->s_axis_tvalid = top->m_axis_tready = 0;
    top->rst_i = 1;
    for (int cycle = 0; cycle < RESET_CYCLES; cycle++) {
        fall();
        rise();
    }
    top->rst_i = 0;
    firmware_run();
}
