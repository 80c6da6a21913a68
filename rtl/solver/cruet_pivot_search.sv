// Finds a column's pivot: its first non-zero entry at a position that no earlier pivot has. It
// takes two cycles from the column's last beat, whether or not there is one. The two beats of a
// wide column may come in either order.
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
  localparam int NIBBLES = 2 * LANES;
  localparam int POSITION_BITS = $clog2(NIBBLES);

  typedef logic [POSITION_BITS-1:0] position_t;

  // A tree, so that its depth grows with the logarithm of the width.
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

  logic [NIBBLES-1:0] used_q, other_used_q, candidates_q;
  logic searched_q, used_beat_q, beat_q, second_q, any_q, pivot_beat_q, found_q, replaces;
  position_t position_q;

  // Beat 0 wins if it has a candidate.
  assign replaces = !second_q || (beat_q ? !any_q : candidates_q != '0);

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
    // Lanes past the cell hold anything. They lose the search, being last, and are refused here.
    found_q <= any_q &&
        7'(position_q / 2) < (pivot_beat_q ? format_i.last_bytes : format_i.first_bytes);
  end

  assign pivot_o = '{found: found_q, beat: pivot_beat_q, position: 8'(position_q)};

  // The two beats' marks change places, which saves choosing between them for each nibble.
  logic [7:0] claimed_q;

  always_ff @(posedge clk_i) begin
    unit_group_o <= (LANES / 4)'(found_q) << position_q[POSITION_BITS-1:3];
    unit_nibble_o <= 8'd1 << {position_q[2:1], position_q[0] && format_i.nibbles};
    claimed_q <= format_i.nibbles ? 8'd1 << position_q[2:0] : 8'd3 << {position_q[2:1], 1'b0};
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
