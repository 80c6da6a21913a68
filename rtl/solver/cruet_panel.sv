// Eliminates within a panel of neighbouring columns, so that the array can then apply all of its
// pivots to any other column c as one dot product: c + the sum of c[r] * eta, for each pivot's
// position r and its vector eta.
//
// A round takes one pivot p, at position r of its column, and u = that column + 1 at r. The column
// becomes its eta, u / p. Every other column c of the panel, an earlier eta or a later pivot's
// column, becomes c + (c[r] / p) u. With no pivot, 1 / p is taken as 0: eta is zero, nothing else
// changes, and the time is the same.
//
// One step passes through here in each cycle. Register suffixes count the cycles since it began:
//
//   1 column   2 its entry c[r]   3 the inverse   4 the factor   5 its matrix   6 the result
//
// The loop from pivot to pivot sets PIVOT_CYCLES. In cycles of a narrow round:
//
//   0  the pivot's step           7  step 1's result, which is searched
//   1  the next pivot's step      8  the next round's first step, which reads that result
//                                 9  the new position, just as that step picks its entry
module cruet_panel
  import cruet_pkg::*;
  import cruet_gf_pkg::*;
#(
    parameter int LANES   = 48,  // bytes in a beat
    parameter int COLUMNS = 8    // in a panel: 2, 4 or 8
) (
    input logic clk_i,

    input logic    solving_i,  // low between systems
    input format_t format_i,

    // The panel's columns. Each must come at least PANEL_LOAD_LATENCY before its first step. A wide
    // first column must come a cycle sooner, since its pivot says which beat that step takes. None
    // may come while a step is about to enter its last register.
    input column_access_t               load_i,
    input logic           [8*LANES-1:0] load_data_i,

    // See cruet_panel_rounds.
    input  logic   start_i,
    input  panel_t panel_i,
    input  logic   may_finish_i,
    output logic   finishing_o,

    // Each column's pivot, and PANEL_LATENCY after each step of the last round, an eta.
    output column_access_t               pivot_column_o,
    output pivot_t                       pivot_o,
    output logic           [        7:0] rank_o,
    output column_access_t               eta_o,
    output logic           [8*LANES-1:0] eta_data_o
);
  if (COLUMNS != 2 && COLUMNS != 4 && COLUMNS != 8) begin : g_bad_columns
    $error("a panel has 2, 4 or 8 columns");
  end
  if (PANEL_LATENCY != 6 || PANEL_PICK_AT != 1 || PANEL_LOAD_LATENCY != 2) begin : g_bad_latency
    $error("the registers here do not match the latencies in cruet_pkg");
  end

  localparam int INDEX_BITS = $clog2(COLUMNS);

  (* keep = "true" *) logic active_q;  // a copy, since every lane needs it
  panel_step_t step, loaded;
  /* verilator lint_off UNUSEDSIGNAL */
  panel_step_t step_q[1:PANEL_LATENCY];
  /* verilator lint_on UNUSEDSIGNAL */

  cruet_panel_rounds #(
      .COLUMNS(COLUMNS)
  ) u_rounds (
      .clk_i,
      .solving_i,
      .two_beats_i (format_i.two_beats),
      .start_i,
      .panel_i,
      .may_finish_i,
      .finishing_o,
      .pivot_beat_i(pivot_o.beat),
      .step_o      (step)
  );

  // A column that is loaded takes the place of a step's result. So the panel's first column is
  // searched on its way in, as the next pivot's column is in a round.
  assign loaded = '{
          valid: 1'b1,
          column: load_i.column,
          beat: load_i.beat,
          second: load_i.beat,
          is_next_pivot: load_i.column[INDEX_BITS-1:0] == '0,
          default: 1'b0
      };

  always_ff @(posedge clk_i) begin
    active_q  <= solving_i;
    step_q[1] <= step;
    for (int i = 2; i <= PANEL_LATENCY; i++) step_q[i] <= step_q[i-1];
    if (load_i.valid) step_q[6] <= loaded;
    for (int i = 1; i <= PANEL_LATENCY; i++) begin
      if (!solving_i) begin
        {step_q[i].valid, step_q[i].is_pivot, step_q[i].is_next_pivot, step_q[i].leaves} <= '0;
      end
    end
  end

  // Beat b of the panel's column i is word COLUMNS b + i.
  (* ram_style = "distributed" *) logic [8*LANES-1:0] columns[2*COLUMNS];
  // The reset of column_q keeps it in flip-flops, where a shift register would take LUTs.
  logic [8*LANES-1:0] column_q[1:5], terms[3];
  logic [8*LANES-1:0] pivot_q;  // u, or the beat of it that this sweep needs
  logic [LANES/4-1:0] unit_group;
  logic [7:0] unit_nibble;

  always_ff @(posedge clk_i) begin
    if (step_q[6].valid) columns[{step_q[6].beat, step_q[6].column[INDEX_BITS-1:0]}] <= eta_data_o;
  end

  always_ff @(posedge clk_i) begin
    if (active_q) begin
      column_q[1] <= columns[{step.beat, step.column[INDEX_BITS-1:0]}];
      for (int i = 2; i <= 5; i++) column_q[i] <= column_q[i-1];
      eta_data_o <= load_i.valid ? load_data_i : terms[0] ^ terms[1] ^ terms[2];
    end else for (int i = 2; i <= 4; i++) column_q[i] <= '0;
    // The pivot's own step is like any other, with c = 0 and c[r] = 1: it gives 0 + (1 / p) u.
    // Position r is in the beat that goes first, so only that beat of u gains the 1.
    if (step_q[4].is_pivot) begin
      column_q[5] <= '0;
      for (int i = 0; i < 2 * LANES; i++) begin
        pivot_q[4*i+:4] <= column_q[4][4*i+:4] ^
            4'(unit_group[i/8] && unit_nibble[i%8] && !step_q[4].second);
      end
    end
  end

  // A sweep turns the search to its beat a cycle before it claims r, and the search stays there for
  // the sweep's result. A load turns it a cycle before the loaded beat is searched.
  cruet_pivot_search #(
      .LANES(LANES)
  ) u_search (
      .clk_i,
      .solving_i(active_q),
      .format_i,
      .turn_i(load_i.valid || step_q[3].is_pivot),
      .beat_i(load_i.valid ? load_i.beat : step_q[3].beat),
      .search_i(step_q[6].is_next_pivot),
      .second_i(step_q[6].second),
      .column_i(eta_data_o),
      .pivot_o,
      .unit_group_o(unit_group),
      .unit_nibble_o(unit_nibble),
      .claim_i(step_q[4].is_pivot && !step_q[4].second)
  );

  // The factors, c[r] / p. A wide column's second beat has no c[r], and reuses the factor from a
  // sweep ago. factor_q itself is one of the registers on that way round.
  logic [7:0] entry, entry2_q, entry3_q, inverse, inverse_q, factor_q, earlier_factor;
  matrix_t matrix_q;

  cruet_pick #(
      .LANES(LANES)
  ) u_pick (
      .nibbles_i (format_i.nibbles),
      .beat_i    (column_q[1]),
      .position_i(pivot_o.position[$clog2(2*LANES)-1:0]),
      .element_o (entry)
  );

  cruet_inverse u_inverse (
      .nibbles_i(format_i.nibbles),
      .element_i(entry2_q),
      .inverse_o(inverse)
  );

  cruet_delay #(
      .WIDTH (8),
      .CYCLES(PIVOT_CYCLES - REGISTER_LATENCY)
  ) u_factors (
      .clk_i,
      .data_i(factor_q),
      .data_o(earlier_factor)
  );

  assign pivot_column_o = '{
          valid: step_q[2].is_pivot && !step_q[2].second,
          beat: step_q[2].beat,
          column: step_q[2].column
      };

  always_ff @(posedge clk_i) begin
    if (active_q) begin
      entry2_q <= entry;
      entry3_q <= step_q[2].is_pivot ? 8'd1 : entry2_q;
      if (step_q[3].second) factor_q <= earlier_factor;
      else factor_q <= apply(matrix_of(inverse_q, format_i.nibbles), entry3_q);
      matrix_q <= matrix_of(factor_q, format_i.nibbles);
    end
    if (pivot_column_o.valid) begin
      inverse_q <= pivot_o.found ? inverse : '0;
      rank_o <= (pivot_column_o.column == '0 ? '0 : rank_o) + 8'(pivot_o.found);
    end
  end

  cruet_panel_terms #(
      .LANES(LANES)
  ) u_terms (
      .active_i(active_q),
      .matrix_i(matrix_q),
      .pivot_i (pivot_q),
      .column_i(column_q[5]),
      .terms_o (terms)
  );

  assign eta_o = '{valid: step_q[6].leaves, beat: step_q[6].beat, column: step_q[6].column};

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (!solving_i) !(load_i.valid && step_q[5].valid))
  else $error("a column was loaded over a step's result");

  assert property (@(posedge clk_i) disable iff (!solving_i)
      step_q[1].valid && !step_q[1].second |-> step_q[1].beat == pivot_o.beat)
  else $error("a round began before its pivot was known");
`endif
endmodule
