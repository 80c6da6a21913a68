// Cycle and utilisation counters. They run one cycle behind the engine, and wrap.

module cruet_counters
  import cruet_regs_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic   busy_i,
    input phase_e phase_i,
    input logic   array_used_i,
    input logic   aes_used_i,

    output logic [31:0] cycles_o,
    output logic [31:0] phase_cycles_o[PHASE_WAIT],  // by phase_e
    output logic [31:0] check_cycles_o,
    output logic [63:0] wait_cycles_o,
    output logic [31:0] array_used_o,
    output logic [31:0] aes_used_o
);

  logic working_q, checking_q, waiting_q, array_used_q, aes_used_q, wait_low_full_q;
  phase_e phase_q;

  always_ff @(posedge clk_i) begin
    working_q <= busy_i && !(phase_i inside {PHASE_WAIT, PHASE_CHECK});
    checking_q <= busy_i && phase_i == PHASE_CHECK;
    waiting_q <= busy_i && phase_i == PHASE_WAIT;
    phase_q <= phase_i;
    array_used_q <= busy_i && array_used_i;
    aes_used_q <= busy_i && aes_used_i;

    if (working_q) begin
      cycles_o <= cycles_o + 1'b1;
      for (int p = 0; p < int'(PHASE_WAIT); p++) begin
        if (phase_q == phase_e'(p)) phase_cycles_o[p] <= phase_cycles_o[p] + 1'b1;
      end
    end
    if (waiting_q) begin  // in two halves, to keep the carry chain short
      wait_cycles_o[31:0] <= wait_cycles_o[31:0] + 1'b1;
      wait_low_full_q <= wait_cycles_o[31:0] == ~32'd1;
      if (wait_low_full_q) wait_cycles_o[63:32] <= wait_cycles_o[63:32] + 1'b1;
    end
    if (checking_q) check_cycles_o <= check_cycles_o + 1'b1;
    if (array_used_q && !checking_q) array_used_o <= array_used_o + 1'b1;
    if (aes_used_q && !checking_q) aes_used_o <= aes_used_o + 1'b1;

    if (clear_i) begin
      {working_q, checking_q, waiting_q, array_used_q, aes_used_q, wait_low_full_q} <= '0;
      cycles_o <= '0;
      for (int p = 0; p < int'(PHASE_WAIT); p++) phase_cycles_o[p] <= '0;
      check_cycles_o <= '0;
      wait_cycles_o <= '0;
      array_used_o <= '0;
      aes_used_o <= '0;
    end
  end

endmodule
