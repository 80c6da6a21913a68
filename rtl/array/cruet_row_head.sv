// Makes the bit matrix that a row multiplies by. In a dot product the scalar is given, a cycle
// ahead. In elimination it is the flowing column's entry at the pivot's position, over the pivot,
// and is ready two cycles after the column's last beat.
module cruet_row_head
  import cruet_pkg::*;
  import cruet_gf_pkg::*;
#(
    parameter  int LANES         = 48,
    localparam int POSITION_BITS = $clog2(2 * LANES)
) (
    input logic clk_i,

    input logic active_i,
    input logic solving_i,
    input logic nibbles_i,
    input logic two_beats_i,

    // From the pivot unit. The inverse follows the position by one cycle.
    input logic                        load_i,
    input logic    [POSITION_BITS-1:0] position_i,
    input logic                        position_beat_i,
    input matrix_t                     inverse_i,

    input  logic    [        7:0] scalar_i,
    input  logic    [8*LANES-1:0] column_i,
    input  logic                  column_valid_i,
    input  logic                  column_beat_i,
    output matrix_t               matrix_o
);
  logic [POSITION_BITS-1:0] position_q;
  logic position_beat_q, load_inverse_q, beat_q;
  logic [7:0] entry_q;
  matrix_t inverse_q;

  function automatic logic [7:0] multiplier();
    logic [7:0] quotient = apply(inverse_q, entry_q);
    if (nibbles_i && position_q[0]) quotient[3:0] = quotient[7:4];
    return quotient;
  endfunction

  always_ff @(posedge clk_i) begin
    load_inverse_q <= load_i;
    beat_q         <= column_beat_i;
    if (load_i) {position_beat_q, position_q} <= {position_beat_i, position_i};
    if (load_inverse_q) inverse_q <= inverse_i;
    if (column_valid_i && column_beat_i == position_beat_q) begin
      entry_q <= column_i[8*position_q[POSITION_BITS-1:1]+:8];
    end
    if (active_i && (!solving_i || beat_q == two_beats_i)) begin
      matrix_o <= matrix_of(solving_i ? multiplier() : scalar_i, nibbles_i);
    end
  end
endmodule
