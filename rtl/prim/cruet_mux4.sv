// Chooses one of four words, in one LUT a bit. Left to itself, synthesis decodes the choice first,
// and then needs two.
(* keep_hierarchy = "yes" *)
module cruet_mux4 #(
    parameter int WIDTH = 8  // bits in a word
) (
    input  logic [      1:0] select_i,
    input  logic [WIDTH-1:0] word0_i,
    input  logic [WIDTH-1:0] word1_i,
    input  logic [WIDTH-1:0] word2_i,
    input  logic [WIDTH-1:0] word3_i,
    output logic [WIDTH-1:0] word_o
);
  always_comb begin
    if (select_i[1]) word_o = select_i[0] ? word3_i : word2_i;
    else word_o = select_i[0] ? word1_i : word0_i;
  end
endmodule
