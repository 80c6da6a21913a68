// Adds up the sums that leave the last row.
//
// With times_z_i the total so far is first multiplied by z modulo f(z): every nibble moves up one
// place, and the one that leaves the top comes back times f. The beats of a wide cell then
// alternate, so the total for this beat is the older of the two that are kept.
module cruet_accumulator
  import cruet_gf_pkg::*;
#(
    parameter int LANES = 48
) (
    input logic clk_i,

    input logic        two_beats_i,
    input logic [ 6:0] last_bytes_i,
    input logic [19:0] poly_i,

    input  logic               add_i,
    input  logic               first_i,    // start from zero
    input  logic               times_z_i,
    input  logic               beat_i,
    input  logic [8*LANES-1:0] sum_i,
    output logic [8*LANES-1:0] total_o
);
  localparam int WIDTH = 8 * LANES;

  logic [WIDTH-1:0] older_q;
  logic [3:0] carry_q;
  logic [$clog2(LANES)-1:0] top_byte_q;

  function automatic logic [WIDTH-1:0] times_z();
    logic [WIDTH-1:0] shifted = (two_beats_i ? older_q : total_o) << 4;
    logic [3:0] top = total_o[8*top_byte_q+4+:4];
    if (beat_i) shifted[3:0] = carry_q;
    else for (int i = 0; i < 5; i++) shifted[4*i+:4] ^= multiply_16(poly_i[4*i+:4], top);
    return shifted;
  endfunction

  always_ff @(posedge clk_i) begin
    top_byte_q <= $bits(top_byte_q)'(last_bytes_i - 1'b1);
    if (add_i) begin
      if (first_i) total_o <= sum_i;
      else if (times_z_i) total_o <= sum_i ^ times_z();
      else total_o <= sum_i ^ total_o;
      older_q <= total_o;
      carry_q <= older_q[WIDTH-1-:4];
    end
  end
endmodule
