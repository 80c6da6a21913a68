// Three vectors whose sum is column + matrix * pivot, byte by byte. Three AND terms fill a LUT, and
// this is a module of its own because synthesis finds that mapping only when it is made to.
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
    logic [8*LANES-1:0] sum = first + 3 > 8 ? column_i : '0;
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
