// Field arithmetic. Multiplying a byte by a scalar is a linear map on its bits, whether the byte is
// one element of GF(256) or two of GF(16), so only `matrix_of` and the inverses know the field.
package cruet_gf_pkg;

  // Byte j is the image of bit j.
  typedef logic [7:0][7:0] matrix_t;

  function automatic logic [7:0] times_x_256(logic [7:0] value);
    return {value[6:0], 1'b0} ^ (8'h1b & {8{value[7]}});
  endfunction

  function automatic logic [3:0] times_x_16(logic [3:0] value);
    return {value[2:0], 1'b0} ^ (4'h3 & {4{value[3]}});
  endfunction

  function automatic logic [3:0] multiply_16(logic [3:0] a, logic [3:0] b);
    logic [3:0] product = '0;
    logic [3:0] power = a;
    for (int j = 0; j < 4; j++) begin
      product ^= power & {4{b[j]}};
      power = times_x_16(power);
    end
    return product;
  endfunction

  // In GF(16) the scalar is the low nibble.
  function automatic matrix_t matrix_of(logic [7:0] scalar, logic nibbles);
    matrix_t wide, narrow;
    logic [7:0] power_256 = scalar;
    logic [3:0] power_16 = scalar[3:0];
    for (int j = 0; j < 8; j++) begin
      wide[j]   = power_256;
      power_256 = times_x_256(power_256);
    end
    for (int j = 0; j < 4; j++) begin
      narrow[j]   = {4'h0, power_16};
      narrow[j+4] = {power_16, 4'h0};
      power_16    = times_x_16(power_16);
    end
    return nibbles ? narrow : wide;
  endfunction

  function automatic logic [7:0] apply(matrix_t matrix, logic [7:0] value);
    logic [7:0] image = '0;
    for (int j = 0; j < 8; j++) image ^= matrix[j] & {8{value[j]}};
    return image;
  endfunction

  // `image` in each byte whose bit j is set. The shifts are only wiring, yet quick to simulate.
  function automatic logic [63:0] term(logic [63:0] bytes, int j, logic [7:0] image);
    logic [63:0] bits = (bytes >> j) & {8{8'h01}};
    bits |= bits << 1;
    bits |= bits << 2;
    return (bits | bits << 4) & {8{image}};
  endfunction

  // Entry g^i is g^-i for a generator g, which is x + 1 in GF(256) and x in GF(16). 0 gives 0.
  function automatic logic [2047:0] inverse_table(logic nibbles);
    logic [2047:0] powers = '0;
    logic [2047:0] inverses = '0;
    logic [7:0] power = 8'h01;
    int order = nibbles ? 15 : 255;
    for (int i = 0; i <= order; i++) begin
      powers[8*i+:8] = power;
      power = nibbles ? {4'h0, times_x_16(power[3:0])} : times_x_256(power) ^ power;
    end
    for (int i = 0; i < order; i++) inverses[8*powers[8*i+:8]+:8] = powers[8*(order-i)+:8];
    return inverses;
  endfunction

  localparam logic [255:0][7:0] INVERSES_256 = inverse_table(1'b0);
  localparam logic [15:0][7:0] INVERSES_16 = 128'(inverse_table(1'b1));
endpackage
