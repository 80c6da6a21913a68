// Keeps one byte of every four, in one LUT a bit. Left to itself, synthesis makes a wide
// multiplexer 40% larger than a tree of these.
(* keep_hierarchy = "yes" *)
module cruet_pick_fours #(
    parameter int GROUPS = 12  // of four bytes
) (
    input  logic [          1:0] select_i,
    input  logic [32*GROUPS-1:0] bytes_i,
    output logic [ 8*GROUPS-1:0] bytes_o
);
  always_comb begin
    for (int i = 0; i < GROUPS; i++) bytes_o[8*i+:8] = 8'(bytes_i[32*i+:32] >> 8 * select_i);
  end
endmodule
