// The core's input stream takes beats only for an open item, and hands them on in order.

module prove_stream_in
  import cruet_regs_pkg::*;
(
  input logic       clk_i, again_i, follow_i,
  input logic [1:0] sample_i,  // the ends of the data; the bits between go the same way
  input logic [7:0] in_keep_i,
  input logic       in_last_i, in_valid_i, open_i, close_i, take_all_i,
  input item_e      item_i,
  input logic [3:0] take_i
);

  logic rst_i, in_ready_o, request_pending_o, ended_o;
  item_e request_item_o;
  logic [63:0] in_data_i, data_o;
  logic [2:0] offset_o;
  logic [7:0] keep_o;

  assign in_data_i = {sample_i[1], 62'b0, sample_i[0]};

  first_reset u_reset (.rst_o(rst_i), .*);
  cruet_stream_in u_dut (.*);

  logic taken, open_q, begun_q, complete_q;
  logic [1:0] count;

  assign taken = in_valid_i && in_ready_o;

  always_ff @(posedge clk_i) begin
    if (open_i) open_q <= 1'b1;
    if (taken) {begun_q, complete_q} <= {1'b1, in_last_i};
    if (rst_i || close_i) {open_q, begun_q, complete_q} <= '0;
  end

  // Empty beats carry nothing. The mover's last take of a beat is take_all_i.
  queue_rules #(.WIDTH(2), .CAPACITY(2)) u_order (
    .clk_i, .follow_i, .rst_i(rst_i || close_i),
    .push_i(taken && in_keep_i[0]), .in_data_i(sample_i),
    .pop_i(take_all_i), .out_data_i({data_o[63], data_o[0]}), .count_o(count)
  );

  always_comb begin
    assume ((in_keep_i & (in_keep_i + 8'd1)) == '0);
    if (!rst_i) begin
      assume (!(open_i && open_q));
      assume (take_all_i == (take_i != 0 && keep_o[0] && (keep_o >> take_i) == '0));

      assert (!in_ready_o || (open_q && !complete_q));
      assert (in_ready_o || !open_q || complete_q || count != 0);
      assert (request_pending_o == (open_q && !begun_q));
      assert (keep_o[0] == (count != 0));
      assert (ended_o == (complete_q && count == 0));
      cover (ended_o);
    end
  end

endmodule
