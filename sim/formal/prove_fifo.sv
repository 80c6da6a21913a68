// cruet_fifo is a queue of DEPTH words, and its flags and level are exact.

module prove_fifo #(
  parameter int DEPTH = 4
) (
  input logic       clk_i, again_i, follow_i,
  input logic [1:0] in_data_i,
  input logic       in_valid_i, out_ready_i
);

  logic rst_i, in_ready_o, out_valid_o;
  logic [1:0] out_data_o;
  logic [$clog2(DEPTH):0] level_o, count;

  first_reset u_reset (.rst_o(rst_i), .*);
  cruet_fifo #(.WIDTH(2), .DEPTH(DEPTH)) u_dut (.*);

  stream_rules #(.WIDTH(2)) u_out (
    .data_i(out_data_o), .valid_i(out_valid_o), .ready_i(out_ready_i), .*
  );
  queue_rules #(.WIDTH(2), .CAPACITY(DEPTH)) u_order (
    .push_i(in_valid_i && in_ready_o), .pop_i(out_valid_o && out_ready_i),
    .out_data_i(out_data_o), .count_o(count), .*
  );

  always_comb begin
    if (!rst_i) begin
      assert (level_o == count);
      assert (in_ready_o == (count != DEPTH));
      assert (out_valid_o == (count != 0));
      cover (!in_ready_o);
    end
  end

endmodule
