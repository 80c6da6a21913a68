// One row of the systolic array: flow_o = flow_i + scalar * operand, on LANES bytes at once.
//
// In a dot product the scalar is given, the operand comes from the row's bank, and flow_i takes one
// cycle to pass. In elimination the operand is the row's pivot column, and the scalar is the flowing
// column's own entry at the pivot position, over the pivot. The column waits for that scalar: it
// takes three cycles to pass, or four if it has two beats. The mode changes only when drained.
module cruet_array_row
  import cruet_pkg::*;
  import cruet_gf_pkg::*;
#(
    parameter  int LANES         = 48,
    localparam int POSITION_BITS = $clog2(2 * LANES)
) (
    input logic clk_i,
    input logic rst_i,

    input logic active_i,
    input logic solving_i,
    input logic nibbles_i,
    input logic two_beats_i,

    input logic [        7:0] scalar_i,  // one cycle before its operand
    input logic [8*LANES-1:0] operand_i,

    input  logic        [8*LANES-1:0] flow_i,
    input  column_tag_t               tag_i,
    output logic        [8*LANES-1:0] flow_o,
    output column_tag_t               tag_o,

    // From the pivot unit. The inverse follows the rest by one cycle.
    input logic    [              1:0] load_beat_i,
    input logic    [      8*LANES-1:0] pivot_column_i,
    input logic    [POSITION_BITS-1:0] pivot_position_i,
    input logic                        pivot_beat_i,
    input matrix_t                     inverse_i
);
  // Local copies of signals that every lane needs.
  logic active_q, solving_q, two_beats_q, use_beat_q;

  logic [8*LANES-1:0] pivot_column_q[2];
  logic [POSITION_BITS-1:0] pivot_position_q;
  logic pivot_beat_q, load_inverse_q;
  matrix_t inverse_q, matrix_q;

  logic [7:0] entry_q;
  logic [8*LANES-1:0] wait1_q, wait2_q, wait3_q;
  column_tag_t tag1_q, tag2_q, tag3_q;

  always_ff @(posedge clk_i) begin
    active_q       <= active_i;
    solving_q      <= solving_i;
    two_beats_q    <= two_beats_i;
    load_inverse_q <= |load_beat_i;
    if (load_beat_i[0]) pivot_column_q[0] <= pivot_column_i;
    if (load_beat_i[1]) pivot_column_q[1] <= pivot_column_i;
    if (|load_beat_i) {pivot_beat_q, pivot_position_q} <= {pivot_beat_i, pivot_position_i};
    if (load_inverse_q) inverse_q <= inverse_i;
  end

  always_ff @(posedge clk_i) begin
    tag1_q     <= tag_i;
    tag2_q     <= tag1_q;
    tag3_q     <= tag2_q;
    tag_o      <= two_beats_q ? tag3_q : tag2_q;
    use_beat_q <= two_beats_q && tag2_q.beat;
    if (rst_i) {tag1_q.valid, tag2_q.valid, tag3_q.valid, tag_o.valid} <= '0;
  end

  function automatic logic [7:0] multiplier();
    logic [7:0] quotient = apply(inverse_q, entry_q);
    if (nibbles_i && pivot_position_q[0]) quotient[3:0] = quotient[7:4];
    return solving_q ? quotient : scalar_i;
  endfunction

  always_ff @(posedge clk_i) begin
    if (tag_i.valid && tag_i.beat == pivot_beat_q) begin
      entry_q <= flow_i[8*pivot_position_q[POSITION_BITS-1:1]+:8];
    end
    if (active_q && (!solving_q || tag1_q.beat == two_beats_q)) begin
      matrix_q <= matrix_of(multiplier(), nibbles_i);
    end
    if (active_q) begin
      wait1_q <= solving_q ? flow_i : '0;
      wait2_q <= wait1_q;
      wait3_q <= wait2_q;
    end
  end

  for (genvar at = 0; at < 8 * LANES; at += 64) begin : g_word
    logic [63:0] operand;
    assign operand = solving_q ? pivot_column_q[use_beat_q][at+:64] : operand_i[at+:64];

    always_ff @(posedge clk_i) begin
      if (active_q) begin
        logic [63:0] sum;
        sum = (solving_q ? '0 : flow_i[at+:64]) ^ (two_beats_q ? wait3_q[at+:64] : wait2_q[at+:64]);
        for (int j = 0; j < 8; j++) sum ^= spread_bit(operand, j) & {8{matrix_q[j]}};
        flow_o[at+:64] <= sum;
      end
    end
  end
endmodule
