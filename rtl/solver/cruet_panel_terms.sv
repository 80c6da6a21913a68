// Three vectors whose sum is column + matrix * pivot, byte by byte. Three AND terms fill a LUT, and
// this is a module of its own because synthesis finds that mapping only when it is made to.
//
// A byte's product has eight terms: its bit j AND byte j of the matrix. The vectors hold terms 0 to
// 2, terms 3 to 5, and terms 6 and 7 with the column, which takes the place of a ninth.
(* keep_hierarchy = "yes" *)
module cruet_panel_terms
  import cruet_gf_pkg::*;
#(
    parameter int LANES = 48  // bytes in a beat
) (
    input logic active_i,  // terms_o is undefined otherwise

    input matrix_t               matrix_i,
    input logic    [8*LANES-1:0] pivot_i,
    input logic    [8*LANES-1:0] column_i,

    output logic [8*LANES-1:0] terms_o[3]
);
  function automatic logic [8*LANES-1:0] three_terms(int first);
    logic has_spare_input = first + 3 > 8;
    logic [8*LANES-1:0] sum = has_spare_input ? column_i : '0;
    for (int j = first; j < first + 3 && j < 8; j++) begin
      for (int at = 0; at < 8 * LANES; at += 64) begin
        sum[at+:64] ^= term(pivot_i[at+:64], j, matrix_i[j]);
      end
    end
    return sum;
  endfunction

  always_comb begin
    if (active_i) for (int i = 0; i < 3; i++) terms_o[i] = three_terms(3 * i);
    else for (int i = 0; i < 3; i++) terms_o[i] = 'x;
  end
endmodule
