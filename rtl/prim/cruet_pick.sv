// The field element at a position of a beat. A position counts nibbles in both fields, so in
// GF(256) its lowest bit does not matter. The choice narrows by the position's bits, from the low
// end:
//
//   2:1 a byte of each four   4:3 one of each four of those   5 and up the byte   0 its nibble
(* keep_hierarchy = "yes" *)
module cruet_pick #(
    parameter int LANES = 48  // bytes in a beat
) (
    input  logic                       nibbles_i,
    input  logic [        8*LANES-1:0] beat_i,
    input  logic [$clog2(2*LANES)-1:0] position_i,  // below 2 * LANES
    output logic [                7:0] element_o
);
  localparam int SIXTEENTHS = (LANES + 15) / 16;

  logic [8*(LANES/4)-1:0] quarter;  // a byte for each four lanes
  logic [8*SIXTEENTHS-1:0] sixteenth;  // and for each sixteen
  logic [7:0] lane;

  cruet_pick_fours #(
      .GROUPS(LANES / 4)
  ) u_quarter (
      .select_i(position_i[2:1]),
      .bytes_i (beat_i),
      .bytes_o (quarter)
  );

  cruet_pick_fours #(
      .GROUPS(SIXTEENTHS)
  ) u_sixteenth (
      .select_i(position_i[4:3]),
      .bytes_i ((32 * SIXTEENTHS)'(quarter)),
      .bytes_o (sixteenth)
  );

  assign lane = sixteenth[8*position_i[$bits(position_i)-1:5]+:8];
  assign element_o = !nibbles_i ? lane : 8'(position_i[0] ? lane[7:4] : lane[3:0]);
endmodule
