// A FIFO in LUT RAM. The first word falls through: it is visible the cycle after its push.
//
// in_ready_o, out_valid_o and level_o come straight from registers, so a full FIFO refuses a
// push even in the cycle of a pop. Reset empties it but does not wipe the stored words.

module cruet_fifo #(
    parameter int unsigned WIDTH = 8,
    parameter int unsigned DEPTH = 16,
    parameter bit WIPES = 1'b0  // zero one word in each cycle that the FIFO spends empty
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [WIDTH-1:0] in_data_i,
    input  logic             in_valid_i,
    output logic             in_ready_o,

    output logic [WIDTH-1:0] out_data_o,
    output logic             out_valid_o,
    input  logic             out_ready_i,

    output logic [$clog2(DEPTH):0] level_o
);

  localparam int unsigned INDEX_BITS = $clog2(DEPTH);

  if (DEPTH < 2 || DEPTH != 2 ** INDEX_BITS) begin : g_bad_depth
    $error("DEPTH must be a power of two, at least 2");
  end

  typedef logic [INDEX_BITS:0] level_t;

  (* ram_style = "distributed" *) logic [WIDTH-1:0] words_q[DEPTH];
  logic [INDEX_BITS-1:0] write_index_q, read_index_q;
  logic push, pop, wipe;

  assign push = in_valid_i && in_ready_o;
  assign pop = out_valid_o && out_ready_i;
  assign wipe = WIPES && !out_valid_o && !in_valid_i;
  assign out_data_o = words_q[read_index_q];

  always_ff @(posedge clk_i) begin
    if (push || wipe) words_q[write_index_q] <= wipe ? '0 : in_data_i;
  end

  always_ff @(posedge clk_i) begin
    if (push || wipe) write_index_q <= write_index_q + 1'b1;
    if (pop || wipe) read_index_q <= read_index_q + 1'b1;

    if (push != pop) begin
      level_o <= level_o + (pop ? '1 : level_t'(1));
      in_ready_o <= pop || level_o != level_t'(DEPTH - 1);
      out_valid_o <= push || level_o != level_t'(1);
    end

    if (rst_i) begin
      write_index_q <= '0;
      read_index_q <= '0;
      level_o <= '0;
      in_ready_o <= 1'b1;
      out_valid_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (rst_i)
      in_ready_o == (level_o != level_t'(DEPTH)) && out_valid_o == (level_o != '0))
  else $error("the flags disagree with the level");

  assert property (@(posedge clk_i) disable iff (rst_i)
      write_index_q - read_index_q == INDEX_BITS'(level_o))
  else $error("the indices disagree with the level");
`endif
endmodule
