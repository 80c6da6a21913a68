// The rest of an AES round after SubBytes: ShiftRows, MixColumns and the round key.
//
// The output is undefined unless enabled, which costs no logic and lets a simulator skip the work.

module cruet_aes_mix
  import cruet_aes_pkg::*;
(
  input  logic   enable_i,
  input  block_t block_i,
  input  block_t round_key_i,
  output block_t block_o
);

  always_comb begin
    if (enable_i) block_o = mix_columns(shift_rows(block_i)) ^ round_key_i;
    else block_o = 'x;
  end

endmodule
