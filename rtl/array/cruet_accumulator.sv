// Adds up the sums that leave the last row, and offers each finished one to key memory.
//
// Under `times_z` the total so far is first multiplied by z modulo f(z): every nibble moves up one
// place, and the one that leaves the top comes back times f. The beats of a wide cell then
// alternate, so the total for this beat is the older of the two that are kept.
module cruet_accumulator
  import cruet_pkg::*;
  import cruet_gf_pkg::*;
#(
    parameter int LANES = 48
) (
    input logic clk_i,
    input logic rst_i,

    input logic        two_beats_i,
    input logic [ 6:0] last_bytes_i,
    input logic [19:0] poly_i,

    input logic     [8*LANES-1:0] sum_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input sum_tag_t               tag_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic    [8*LANES-1:0] total_o,
    output access_t               write_o
);
  localparam int WIDTH = 8 * LANES;

  logic [WIDTH-1:0] older_q;
  logic [3:0] carry_q;
  logic [$clog2(LANES)-1:0] top_byte_q;

  function automatic logic [WIDTH-1:0] times_z();
    logic [WIDTH-1:0] shifted = (two_beats_i ? older_q : total_o) << 4;
    logic [3:0] top = total_o[8*top_byte_q+4+:4];
    if (tag_i.write.beat) shifted[3:0] = carry_q;
    else for (int i = 0; i < 5; i++) shifted[4*i+:4] ^= multiply_16(poly_i[4*i+:4], top);
    return shifted;
  endfunction

  always_ff @(posedge clk_i) begin
    top_byte_q <= $bits(top_byte_q)'(last_bytes_i - 1'b1);
    if (tag_i.valid) begin
      if (tag_i.first) total_o <= sum_i;
      else if (tag_i.times_z) total_o <= sum_i ^ times_z();
      else total_o <= sum_i ^ total_o;
      older_q <= total_o;
      carry_q <= older_q[WIDTH-1-:4];
    end
    write_o <= tag_i.write;
    if (rst_i) write_o.valid <= 1'b0;
  end
endmodule
