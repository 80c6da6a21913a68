// The core's output stream keeps AXI's rule and loses no beat, provided that the mover writes at
// most OUTPUT_IN_FLIGHT beats after has_room_o falls. prove_mover shows that it does.

module prove_stream_out
  import cruet_regs_pkg::*;
  import cruet_pkg::*;
(
  input logic  clk_i, again_i, sample_i, write, end_i, out_ready_i,
  input item_e item_i
);

  logic rst_i, has_room_o, empty_o, out_last_o, out_valid_o;
  word_write_t write_i;
  logic [63:0] out_data_o;
  logic [7:0] out_keep_o;
  item_e out_item_o;

  always_comb begin
    write_i = '0;
    write_i.keep = 8'(write);
    write_i.data = 64'(sample_i);
  end

  first_reset u_reset (.rst_o(rst_i), .*);
  cruet_stream_out u_dut (.*);

  stream_rules #(.WIDTH(2)) u_out (
    .data_i({out_last_o, out_data_o[0]}), .valid_i(out_valid_o), .ready_i(out_ready_i), .*
  );

  logic [4:0] level;

  assign level = u_dut.u_queue.level_o;

  room_rules #(.ASSUMED(1'b1)) u_room (.has_room_i(has_room_o), .push_i(write || end_i), .*);

  always_comb begin
    if (!rst_i) begin
      assert (4'(u_dut.u_queue.write_index_q - u_dut.u_queue.read_index_q) == 4'(level));
      assert (level <= 16 && empty_o == (level == 0) && u_dut.u_queue.in_ready_o == (level != 16));
      assert (!(write || end_i) || u_dut.u_queue.in_ready_o);
      assert (!out_valid_o || (out_item_o != ITEM_NONE && !empty_o));
      cover (out_valid_o && level == 2);
    end
  end

endmodule
