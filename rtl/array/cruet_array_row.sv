// One row of the systolic array: flow_o = flow_i + scalar * operand, on LANES bytes at once.
//
// In a dot product the scalar is given, the operand comes from the row's bank, and flow_i takes one
// cycle to pass. In elimination the operand is the row's pivot column, and the scalar is the
// flowing column's own entry at the pivot position, over the pivot. The column waits for that
// scalar: it takes three cycles to pass, or four if it has two beats. The mode changes only when
// drained.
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
  logic active_q, solving_q, multiplying_q, two_beats_q;
  column_tag_t tag1_q, tag2_q, tag3_q;

  always_ff @(posedge clk_i) begin
    active_q      <= active_i;
    solving_q     <= solving_i;
    multiplying_q <= !solving_i;
    two_beats_q   <= two_beats_i;
    tag1_q        <= tag_i;
    tag2_q        <= tag1_q;
    tag3_q        <= tag2_q;
    tag_o         <= two_beats_q ? tag3_q : tag2_q;
    if (rst_i) {tag1_q.valid, tag2_q.valid, tag3_q.valid, tag_o.valid} <= '0;
  end

  matrix_t matrix;
  logic [8*LANES-1:0] operand, terms[3];

  cruet_row_head #(
      .LANES(LANES)
  ) u_head (
      .clk_i,
      .active_i       (active_q),
      .solving_i      (solving_q),
      .nibbles_i,
      .two_beats_i    (two_beats_q),
      .load_i         (load_beat_i != '0),
      .position_i     (pivot_position_i),
      .position_beat_i(pivot_beat_i),
      .inverse_i,
      .scalar_i,
      .column_i       (flow_i),
      .column_valid_i (tag_i.valid),
      .column_beat_i  (tag_i.beat),
      .matrix_o       (matrix)
  );

  cruet_row_operand #(
      .LANES(LANES)
  ) u_operand (
      .clk_i,
      .load_beat_i,
      .pivot_column_i,
      .active_i (active_q),
      .solving_i(solving_q),
      .beat_i   (tag3_q.beat),
      .bank_i   (operand_i),
      .operand_o(operand)
  );

  for (genvar i = 0; i < 3; i++) begin : g_terms
    cruet_row_terms #(
        .LANES(LANES),
        .FIRST(3 * i)
    ) u_terms (
        .active_i   (active_q),
        .matrix_i   (matrix),
        .operand_i  (operand),
        .above_i    (flow_i),
        .add_above_i(multiplying_q),
        .terms_o    (terms[i])
    );
  end

  // The column waits here. In a dot product these are zero, so they need no multiplexer.
  logic [8*LANES-1:0] wait1_q, wait2_q, wait3_q;

  always_ff @(posedge clk_i) begin
    if (active_q) begin
      flow_o  <= terms[0] ^ terms[1] ^ terms[2] ^ (two_beats_q ? wait3_q : wait2_q);
      wait3_q <= wait2_q;
      wait2_q <= wait1_q;
      wait1_q <= flow_i;
    end
    if (multiplying_q) wait1_q <= '0;
  end
endmodule
