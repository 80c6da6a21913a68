// Three of the nine terms of a row's sum: one for each bit of the operand's bytes, and the sum from
// the row above as the ninth. Three AND terms fill a six-input LUT. This is a module of its own
// because synthesis finds that mapping only when it is made to.
module cruet_row_terms
  import cruet_gf_pkg::*;
#(
    parameter int LANES = 48,
    parameter int FIRST = 0
) (
    input logic active_i,  // terms_o is undefined otherwise

    /* verilator lint_off UNUSEDSIGNAL */
    input matrix_t               matrix_i,
    input logic    [8*LANES-1:0] operand_i,
    input logic    [8*LANES-1:0] above_i,
    input logic                  add_above_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic [8*LANES-1:0] terms_o
);
  localparam int THIRD = FIRST + 2;

  always_comb begin
    if (active_i) begin
      for (int at = 0; at < 8 * LANES; at += 64) begin
        terms_o[at+:64] = term(operand_i[at+:64], FIRST, matrix_i[FIRST]) ^
            term(operand_i[at+:64], FIRST + 1, matrix_i[FIRST+1]) ^
            (THIRD < 8 ? term(operand_i[at+:64], THIRD, matrix_i[THIRD%8]) :
             above_i[at+:64] & {64{add_above_i}});
      end
    end else terms_o = 'x;
  end
endmodule
