// Starts and ends operations. While stopped_o is high every unit is held in reset, so an operation
// that ends early leaves nothing behind. Reset and faults run the wipe, which an abort only
// starts again; the error that caused it is reported when it is done.
module cruet_operation
  import cruet_regs_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic     start_i,
    input command_e command_i,
    input logic     abort_i,

    input logic   halt_i,
    input error_e halt_code_i,
    input logic   wrong_length_i,
    input logic   parity_error_i,
    input logic   illegal_i,

    output logic     stopped_o,
    output command_e entry_o,
    output logic     busy_o,
    output logic     done_o,
    output error_e   error_o
);
  // Long enough for pipelines without a reset to empty.
  localparam int FLUSH_CYCLES = 7;

  command_e entry_q;
  logic [$clog2(FLUSH_CYCLES+1)-1:0] flush_q;
  logic wiping, faults, lost, stop_q, fault_q, restart_q;
  error_e cause_q;

  assign entry_o = start_i ? command_i : entry_q;
  assign wiping  = entry_q == COMMAND_ZEROIZE;
  assign faults  = parity_error_i || illegal_i || (halt_i && halt_code_i == ERROR_FAULT);
  // Only an upset leaves it stopped and busy, or running and idle, and no abort could end that.
  assign lost    = stopped_o == busy_o && flush_q == '0;

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    restart_q <= abort_i && wiping;
    fault_q <= !stopped_o && faults;
    stop_q <= !stopped_o && (halt_i || wrong_length_i || (abort_i && !wiping));
    if (illegal_i) cause_q <= ERROR_INSTRUCTION;
    else if (parity_error_i) cause_q <= ERROR_FAULT;
    else if (halt_i) cause_q <= halt_code_i;
    else if (wrong_length_i) cause_q <= ERROR_LENGTH;
    else cause_q <= ERROR_ABORTED;

    if (start_i) begin
      {stopped_o, busy_o} <= 2'b01;
      entry_q <= command_i;
      error_o <= ERROR_NONE;
    end else if (lost || (!stopped_o && (fault_q || restart_q))) begin
      {stopped_o, busy_o} <= 2'b11;
      entry_q <= COMMAND_ZEROIZE;
      flush_q <= $bits(flush_q)'(FLUSH_CYCLES);
      if (fault_q) error_o <= cause_q;
      if (lost) error_o <= ERROR_FAULT;
    end else if (stopped_o) begin
      if (flush_q != '0) flush_q <= flush_q - 1'b1;
      stopped_o <= flush_q != 1;
    end else if (stop_q) begin
      {stopped_o, busy_o, done_o} <= 3'b101;
      if (error_o == ERROR_NONE) error_o <= cause_q;
    end

    if (rst_i) begin
      {stopped_o, busy_o, done_o} <= 3'b110;
      entry_q <= COMMAND_ZEROIZE;
      error_o <= ERROR_NONE;
      flush_q <= $bits(flush_q)'(FLUSH_CYCLES);
    end
  end

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (rst_i) start_i |-> !busy_o)
  else $error("an operation started during another");

  assert property (@(posedge clk_i) disable iff (rst_i)
      fault_q && !stopped_o |=> busy_o && wiping && !done_o)
  else $error("a fault did not start the wipe");
`endif
endmodule
