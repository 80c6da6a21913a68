// The sums that the bytes of a column share in MixColumns.
//
// As a module of their own they survive synthesis, and leave cruet_aes_mix one LUT a bit.

module cruet_aes_mix_terms
  import cruet_aes_pkg::*;
(
  input  logic    enable_i,
  input  block_t  block_i,
  output column_t sums_o,    // byte c: the sum of column c's bytes, in the bits of REDUCTION
  output block_t  carries_o  // bit 0 of a byte: the top bit of its sum with the next
);

  always_comb begin
    column_t pairs;

    if (enable_i) begin
      for (int c = 0; c < 4; c++) begin
        pairs = block_i[c] ^ rotate_column(block_i[c], 1);
        sums_o[c] = (pairs[0] ^ pairs[2]) & REDUCTION;
        carries_o[c] = (pairs >> 7) & {4{8'h01}};
      end
    end else begin
      {pairs, sums_o, carries_o} = 'x;
    end
  end

endmodule
