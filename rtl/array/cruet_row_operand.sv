// Holds a row's pivot column, and chooses between that and the row's bank.
module cruet_row_operand #(
    parameter int LANES = 48
) (
    input logic clk_i,

    input logic [        1:0] load_beat_i,
    input logic [8*LANES-1:0] pivot_column_i,

    input  logic               active_i,   // operand_o is undefined otherwise
    input  logic               solving_i,
    input  logic               beat_i,
    input  logic [8*LANES-1:0] bank_i,
    output logic [8*LANES-1:0] operand_o
);
  logic [8*LANES-1:0] first_beat_q, second_beat_q;

  always_ff @(posedge clk_i) begin
    if (load_beat_i[0]) first_beat_q <= pivot_column_i;
    if (load_beat_i[1]) second_beat_q <= pivot_column_i;
  end

  always_comb begin
    if (!active_i) operand_o = 'x;
    else if (!solving_i) operand_o = bank_i;
    else if (!beat_i) operand_o = first_beat_q;
    else operand_o = second_beat_q;
  end
endmodule
