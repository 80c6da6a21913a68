// Cuts one beat of a cell out of the AES stream. The stretches that it touches are latched side by
// side, which costs no logic, so all that is left is a shift by less than one stretch.
module cruet_packer #(
    parameter int LANES   = 48,
    parameter int STRETCH = 16,
    parameter int PLACES  = 4
) (
    input logic clk_i,

    input logic                       valid_i,
    input logic [      8*STRETCH-1:0] stretch_i,
    input logic [ $clog2(PLACES)-1:0] place_i,
    input logic                       reuses_i,   // place 0 takes the stretch before this one
    input logic [$clog2(STRETCH)-1:0] skip_i,

    output logic [8*LANES-1:0] beat_o
);
  logic [PLACES-1:0][8*STRETCH-1:0] places_q;
  logic [8*STRETCH-1:0] previous_q;
  logic [$clog2(STRETCH)-1:0] skip_q;

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      for (int place = 0; place < PLACES; place++) begin
        if (place_i == $bits(place_i)'(place)) places_q[place] <= stretch_i;
      end
      if (reuses_i) places_q[0] <= previous_q;
      previous_q <= stretch_i;
      skip_q     <= skip_i;
    end
  end

  // Two bits of the shift at a time, largest first: each is one LUT for every bit still needed.
  always_comb begin
    logic [8*STRETCH*PLACES-1:0] shifted;
    shifted = places_q;
    for (int low = $clog2(STRETCH) - 2; low >= 0; low -= 2) begin
      unique case (skip_q[low+:2])
        2'd0: ;
        2'd1: shifted = shifted >> (8 << low);
        2'd2: shifted = shifted >> (16 << low);
        2'd3: shifted = shifted >> (24 << low);
      endcase
    end
    beat_o = shifted[8*LANES-1:0];
  end
endmodule
