// The rule of every valid/ready channel: an offer stands, unchanged, until it is taken.

module stream_rules #(
  parameter int WIDTH = 1,
  parameter bit ASSUMED = 1'b0  // the environment drives the channel
) (
  input logic             clk_i,
  input logic             rst_i,
  input logic [WIDTH-1:0] data_i,
  input logic             valid_i,
  input logic             ready_i
);

  logic stalled_q = 1'b0;
  logic [WIDTH-1:0] data_q;
  logic holds;

  assign holds = rst_i || !stalled_q || (valid_i && data_i == data_q);

  always_ff @(posedge clk_i) begin
    stalled_q <= valid_i && !ready_i && !rst_i;
    data_q <= data_i;
  end

  always_comb begin
    if (ASSUMED) assume (holds);
    else assert (holds);
  end

endmodule
