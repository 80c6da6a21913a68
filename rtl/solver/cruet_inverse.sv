// The inverse of a field element, and 0 for 0. As a module of its own, the table stays between the
// registers where it was put; synthesis would move it in front of the first.
(* keep_hierarchy = "yes", rom_style = "distributed" *)
module cruet_inverse
  import cruet_gf_pkg::*;
(
    input  logic       nibbles_i,
    input  logic [7:0] element_i,
    output logic [7:0] inverse_o
);
  assign inverse_o = nibbles_i ? INVERSES_16[element_i[3:0]] : INVERSES_256[element_i];
endmodule
