// The rule between the mover and the output stream: at most OUTPUT_IN_FLIGHT beats follow the fall
// of has_room_i.

module room_rules
  import cruet_pkg::*;
#(
  parameter bit ASSUMED = 1'b0  // the environment pushes the beats
) (
  input logic clk_i,
  input logic rst_i,
  input logic has_room_i,
  input logic push_i
);

  logic [$clog2(OUTPUT_IN_FLIGHT+1)-1:0] late_q;
  logic holds;

  assign holds = rst_i || has_room_i || !push_i || late_q < OUTPUT_IN_FLIGHT;

  always_ff @(posedge clk_i) late_q <= rst_i || has_room_i ? '0 : late_q + push_i;

  always_comb begin
    if (ASSUMED) assume (holds);
    else assert (holds);
  end

endmodule
