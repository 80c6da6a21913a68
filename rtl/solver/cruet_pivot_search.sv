// Finds a column's pivot: its first non-zero entry at a position that no earlier pivot has. It
// takes PIVOT_SEARCH_LATENCY from the column's last beat, whether or not there is one: a cycle to
// mark the candidates, and one to find the first. A wide column's beats may come in either order.
//
// The search is over nibbles in both fields: nibble i is bits 4 i to 4 i + 3 of the beat. In
// GF(256) the first non-zero nibble lies in the first non-zero byte, and may be either half of it.
module cruet_pivot_search
  import cruet_pkg::*;
#(
    parameter int LANES = 48  // bytes in a beat
) (
    input logic clk_i,

    input logic    solving_i,  // low between systems
    /* verilator lint_off UNUSEDSIGNAL */
    input format_t format_i,
    /* verilator lint_on UNUSEDSIGNAL */

    // Which beat the searches and claims are for, from the next cycle on.
    input logic turn_i,
    input logic beat_i,

    input logic               search_i,
    input logic               second_i,  // the other beat has been searched
    input logic [8*LANES-1:0] column_i,

    output pivot_t pivot_o,  // `found` comes a cycle after the rest

    // A cycle after `found`: the vector with 1 at the pivot's position, which has a bit in nibble
    // 8 g + i if bit g of the one is set and bit i of the other.
    output logic [LANES/4-1:0] unit_group_o,
    output logic [        7:0] unit_nibble_o,

    input logic claim_i  // from then on: that position is used
);
  if (PIVOT_SEARCH_LATENCY != 2) begin : g_bad_latency
    $error("the registers here do not match PIVOT_SEARCH_LATENCY");
  end

  localparam int NIBBLES = 2 * LANES;
  localparam int POSITION_BITS = $clog2(NIBBLES);

  typedef logic [POSITION_BITS-1:0] position_t;

  // A tree, so that its depth grows with the logarithm of the width. After each level, any[i] and
  // at[i] say whether the 2 * span nibbles from i have a candidate, and where the first is.
  function automatic position_t first_of(logic [NIBBLES-1:0] candidates);
    logic [(1<<POSITION_BITS)-1:0] any = (1 << POSITION_BITS)'(candidates);
    position_t at[1<<POSITION_BITS];
    for (int i = 0; i < 1 << POSITION_BITS; i++) at[i] = position_t'(i);
    for (int span = 1; span < 1 << POSITION_BITS; span *= 2) begin
      for (int i = 0; i + span < NIBBLES; i += 2 * span) begin
        at[i]  = any[i] ? at[i] : at[i+span];
        any[i] = any[i] || any[i+span];
      end
    end
    return at[0];
  endfunction

  logic [NIBBLES-1:0] used_q, other_used_q;  // of beat used_beat_q, and of the other beat
  logic [NIBBLES-1:0] candidates_q;
  logic searched_q, used_beat_q, beat_q, second_q, any_q, pivot_beat_q, found_q, replaces;
  position_t position_q;

  // The beat that comes first is taken. The second replaces it so that beat 0 wins if it can: beat
  // 1 does if beat 0 had no candidate, and beat 0 does if it has one.
  assign replaces = !second_q || (beat_q ? !any_q : candidates_q != '0);

  // Lanes past the cell hold anything. They lose the search, being last, and are refused here.
  logic [6:0] pivot_lane, lanes_in_cell;
  assign pivot_lane = 7'(position_q / 2);
  assign lanes_in_cell = pivot_beat_q ? format_i.last_bytes : format_i.first_bytes;

  always_ff @(posedge clk_i) begin
    {searched_q, beat_q, second_q} <= {search_i, used_beat_q, second_i};
    if (search_i) begin
      for (int i = 0; i < NIBBLES; i++) begin
        candidates_q[i] <= column_i[4*i+:4] != '0 && !used_q[i];
      end
    end
    if (searched_q && replaces) begin
      any_q        <= candidates_q != '0;
      pivot_beat_q <= beat_q;
      position_q   <= first_of(candidates_q);
    end
    found_q <= any_q && pivot_lane < lanes_in_cell;
  end

  assign pivot_o = '{found: found_q, beat: pivot_beat_q, position: 8'(position_q)};

  // A position is decoded in two parts, its group of eight nibbles and its place in the group,
  // which takes far fewer registers than one for each nibble. In GF(256) the element's 1 is in its
  // low nibble, and a claim marks both of its nibbles.
  logic [POSITION_BITS-4:0] pivot_group;
  logic [2:0] in_group, low_nibble;
  logic [7:0] claimed_q;

  assign {pivot_group, in_group} = position_q;
  assign low_nibble = {in_group[2:1], in_group[0] && format_i.nibbles};

  always_ff @(posedge clk_i) begin
    unit_group_o <= (LANES / 4)'(found_q) << pivot_group;
    unit_nibble_o <= 8'd1 << low_nibble;
    claimed_q <= format_i.nibbles ? 8'b01 << in_group : 8'b11 << {in_group[2:1], 1'b0};
    // The two beats' marks change places, which saves choosing between them for each nibble.
    if (turn_i && beat_i != used_beat_q) begin
      {used_q, other_used_q, used_beat_q} <= {other_used_q, used_q, beat_i};
    end else if (claim_i) begin
      for (int group = 0; group < LANES / 4; group++) begin
        if (unit_group_o[group]) used_q[8*group+:8] <= used_q[8*group+:8] | claimed_q;
      end
    end
    if (!solving_i) {used_q, other_used_q, used_beat_q} <= '0;
  end
endmodule
