// The output stream. The mover's pipeline cannot stall, so it starts a chunk only while there is
// room here for all that may be in flight. Beats of ITEM_NONE are dropped: they wipe the queue.
module cruet_stream_out
  import cruet_regs_pkg::*;
  import cruet_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  item_e       item_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  word_write_t write_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        end_i,
    output logic        has_room_o,
    output logic        empty_o,

    output logic  [63:0] out_data_o,
    output logic  [ 7:0] out_keep_o,
    output logic         out_last_o,
    output item_e        out_item_o,
    output logic         out_valid_o,
    input  logic         out_ready_i
);
  localparam int DEPTH = 16;

  // has_room_o is two registers behind a push, `level` and itself. So the level that last gave room
  // had not counted the pushes of two cycles, and OUTPUT_IN_FLIGHT more may follow those.
  localparam int ROOM_LATENCY = 2 * REGISTER_LATENCY;
  localparam int UNCOUNTED = ROOM_LATENCY + OUTPUT_IN_FLIGHT;

  logic [  $clog2(DEPTH):0] level;
  logic [$bits(item_e)-1:0] item;
  logic pushes, queued;

  assign pushes = end_i || write_i.keep[0];

  cruet_fifo #(
      .WIDTH($bits(item_e) + 1 + 8 + 64),
      .DEPTH(DEPTH)
  ) u_queue (
      .clk_i,
      .rst_i,
      .in_data_i  ({item_i, end_i, write_i.keep, write_i.data}),
      .in_valid_i (pushes),
      /* verilator lint_off PINCONNECTEMPTY */
      .in_ready_o (),
      /* verilator lint_on PINCONNECTEMPTY */
      .out_data_o ({item, out_last_o, out_keep_o, out_data_o}),
      .out_valid_o(queued),
      .out_ready_i(out_ready_i || out_item_o == ITEM_NONE),
      .level_o    (level)
  );

  // The comparison is strict, which leaves one place spare.
  always_ff @(posedge clk_i) has_room_o <= level < $bits(level)'(DEPTH - UNCOUNTED);

  assign out_item_o  = item_e'(item);
  assign out_valid_o = queued && out_item_o != ITEM_NONE;
  assign empty_o     = !queued;

`ifndef SYNTHESIS
  logic stalled;
  assign stalled = out_valid_o && !out_ready_i;

  int late_q;  // beats since has_room_o fell
  always_ff @(posedge clk_i) late_q <= rst_i || has_room_o ? 0 : late_q + int'(pushes);

  assert property (@(posedge clk_i) disable iff (rst_i) late_q <= OUTPUT_IN_FLIGHT)
  else $error("more than OUTPUT_IN_FLIGHT beats came with no room");

  assert property (@(posedge clk_i) disable iff (rst_i) pushes |-> int'(level) < DEPTH)
  else $error("a beat is lost: the output queue is full");

  assert property (@(posedge clk_i) disable iff (rst_i) stalled |=> queued && $stable(out_data_o))
  else $error("an output beat changes before it is taken");
`endif
endmodule
