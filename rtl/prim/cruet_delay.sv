// Delays a word by a fixed number of cycles, which may be 0. With no reset it maps to shift
// registers, so what it holds after a reset is old data until that has passed through.
module cruet_delay #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 1
) (
    /* verilator lint_off UNUSEDSIGNAL */
    input logic clk_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic [WIDTH-1:0] data_i,
    output logic [WIDTH-1:0] data_o
);
  if (CYCLES == 0) begin : g_wire
    assign data_o = data_i;
  end else begin : g_registers
    logic [CYCLES*WIDTH-1:0] stages_q;
    always_ff @(posedge clk_i) stages_q <= (CYCLES * WIDTH)'({stages_q, data_i});
    assign data_o = stages_q[CYCLES*WIDTH-1-:WIDTH];
  end
endmodule
