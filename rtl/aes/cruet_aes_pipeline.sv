// Counter-mode AES with all ten rounds in hardware: BLOCKS blocks a cycle.
//
// Stage 0 holds the counter, and stage r the state after round r's SubBytes. The counter reaches
// only the last three bytes of a block, so round 1 has three S-boxes. One more S-box works out
// the other thirteen bytes during the key schedule, and all blocks share them.

module cruet_aes_pipeline
  import cruet_aes_pkg::*;
#(
  parameter int unsigned BLOCKS = 1,
  parameter int unsigned TAG_WIDTH = 1
) (
  input  logic                 clk_i,
  input  logic                 rst_i,

  input  block_t               key_i,
  input  block_t               iv_i,
  input  logic                 four_rounds_i,
  input  logic                 rekeying_i,
  input  logic [3:0]           key_step_i,
  input  block_t               round_key_i,

  input  logic                 advance_i,
  input  logic                 in_valid_i,
  input  counter_t             in_counter_i,
  input  logic [TAG_WIDTH-1:0] in_tag_i,

  output logic                 out_valid_o,
  output block_t [BLOCKS-1:0]  out_blocks_o,
  output logic [TAG_WIDTH-1:0] out_tag_o
);

  localparam int unsigned COUNTER_BYTES = 16 - FIXED_BYTES;

  logic [15:0][7:0] offset;
  logic [FIXED_BYTES-1:0][7:0] fixed;
  logic [FIXED_BYTES-2:0][7:0] earlier_fixed_q;

  assign offset = key_i ^ iv_i;
  assign fixed[FIXED_BYTES-2:0] = earlier_fixed_q;

  cruet_aes_sub #(.BYTES(1)) u_fixed_sub (
    .clk_i,
    .enable_i(rekeying_i),
    .data_i  (key_step_i < 4'(FIXED_BYTES) ? offset[key_step_i] : 'x),
    .data_o  (fixed[FIXED_BYTES-1])
  );

  block_t round_keys_q[1:9];

  always_ff @(posedge clk_i) begin
    if (rekeying_i) begin
      earlier_fixed_q <= fixed[FIXED_BYTES-1:1];
      for (int r = 1; r <= 9; r++) if (key_step_i == 4'(r)) round_keys_q[r] <= round_key_i;
    end
  end

  logic [10:0] valid_q, entering, load;
  logic leaving;
  logic [TAG_WIDTH-1:0] tags_q[11];

  assign entering = {valid_q[9:5], valid_q[4] && !four_rounds_i, valid_q[3:0], in_valid_i};
  assign leaving = four_rounds_i ? valid_q[4] : valid_q[10];
  assign load = advance_i ? entering : '0;

  always_ff @(posedge clk_i) begin
    if (advance_i) {out_valid_o, valid_q} <= {leaving, entering};
    if (load[0]) tags_q[0] <= in_tag_i;
    for (int r = 1; r <= 10; r++) if (load[r]) tags_q[r] <= tags_q[r-1];
    if (advance_i) out_tag_o <= four_rounds_i ? tags_q[4] : tags_q[10];
    if (rst_i) {out_valid_o, valid_q} <= '0;
  end

  for (genvar b = 0; b < BLOCKS; b++) begin : g_block
    counter_t counter_q;
    logic [COUNTER_BYTES-1:0][7:0] varying;
    block_t stage[1:10];

    always_ff @(posedge clk_i) begin
      if (load[0]) counter_q <= in_counter_i + counter_t'(b);
    end

    cruet_aes_sub #(.BYTES(COUNTER_BYTES)) u_first_sub (
      .clk_i,
      .enable_i(load[1]),
      .data_i  (offset[15:FIXED_BYTES] ^ counter_bytes(counter_q)),
      .data_o  (varying)
    );

    assign stage[1] = {varying, fixed};

    for (genvar r = 2; r <= 10; r++) begin : g_round
      block_t mixed;

      cruet_aes_mix u_mix (
        .enable_i   (valid_q[r-1]),
        .block_i    (stage[r-1]),
        .round_key_i(round_keys_q[r-1]),
        .block_o    (mixed)
      );

      cruet_aes_sub u_sub (.clk_i, .enable_i(load[r]), .data_i(mixed), .data_o(stage[r]));
    end

    always_ff @(posedge clk_i) begin
      if (advance_i && leaving) begin
        out_blocks_o[b] <= shift_rows(four_rounds_i ? stage[4] : stage[10]) ^ round_key_i;
      end
    end
  end

endmodule
