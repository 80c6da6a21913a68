// Orders the panel unit's work: a round for each pivot, which sweeps over all of the panel's
// columns, the pivot's own first. A sweep takes PIVOT_CYCLES, however few columns there are. A wide
// panel has two sweeps a round, and one more cycle to learn which beat holds the next pivot: a step
// needs its beat at once, and the position only PANEL_PICK_AT later.
module cruet_panel_rounds
  import cruet_pkg::*;
#(
    parameter int COLUMNS = 8  // in a panel: 2, 4 or 8
) (
    input logic clk_i,

    input logic solving_i,   // low between systems
    input logic two_beats_i,

    // The first round begins in the cycle after start_i, and the last one after may_finish_i.
    input  logic   start_i,
    input  panel_t panel_i,
    input  logic   may_finish_i,
    output logic   finishing_o,   // the last sweep begins

    input  logic        pivot_beat_i,
    output panel_step_t step_o
);
  localparam int INDEX_BITS = $clog2(COLUMNS);
  localparam int SWEEP_BITS = $clog2(PIVOT_CYCLES);
  localparam int WIDE_ROUND_CYCLES = 2 * PIVOT_CYCLES + PANEL_PICK_AT;

  if (PANEL_START_LATENCY != 1 || PIVOT_CYCLES != 2 ** SWEEP_BITS) begin : g_bad_latency
    $error("the counter here does not match the latencies in cruet_pkg");
  end

  typedef logic [INDEX_BITS-1:0] index_t;
  typedef enum logic [1:0] {
    IDLE,
    DUE,     // the last round waits for may_finish_i
    RUNNING
  } state_e;

  state_e state_q;
  logic [SWEEP_BITS+1:0] cycle_q;  // of the round
  logic [SWEEP_BITS-1:0] place;  // in the sweep
  index_t round_q, next_round, index;
  logic last_q, first_beat_q, ends, due, next_is_last, begins, second, past_sweeps;

  assign {past_sweeps, second, place} = cycle_q;
  assign ends = state_q == RUNNING &&
      int'(cycle_q) == (two_beats_i ? WIDE_ROUND_CYCLES - 1 : PIVOT_CYCLES - 1);
  assign due = start_i || state_q == DUE || (ends && !last_q);
  assign next_round = start_i ? '0 : round_q + index_t'(ends);
  assign next_is_last = next_round == index_t'(panel_i.columns - 1'b1);
  assign begins = due && (may_finish_i || !next_is_last);

  always_ff @(posedge clk_i) begin
    if (begins) state_q <= RUNNING;
    else if (due) state_q <= DUE;
    else if (ends) state_q <= IDLE;
    cycle_q <= due || state_q != RUNNING ? '0 : cycle_q + 1'b1;
    if (due) {round_q, last_q} <= {next_round, next_is_last};
    if (!second) first_beat_q <= step_o.beat;
    if (!solving_i) state_q <= IDLE;
  end

  // Round k takes its pivot from column k, and its sweeps go round the panel from there.
  assign index = round_q + index_t'(place);
  assign finishing_o = state_q == RUNNING && last_q &&
      int'(cycle_q) == (two_beats_i ? PIVOT_CYCLES : 0);

  // The pivot's beat goes first, since each column's factor comes from it.
  always_comb begin
    step_o.valid = state_q == RUNNING && !past_sweeps && int'(place) < COLUMNS;
    step_o.column = panel_i.first | column_id_t'(index);  // a sum: COLUMNS divides `first`
    step_o.beat = second ? !first_beat_q : two_beats_i && pivot_beat_i;
    step_o.second = second;
    step_o.is_pivot = step_o.valid && place == 0;
    step_o.is_next_pivot = step_o.valid && int'(place) == NEXT_PIVOT_STEP && !last_q;
    step_o.leaves = step_o.valid && last_q && 4'(index) < panel_i.columns;
  end

`ifndef SYNTHESIS
  assert property (@(posedge clk_i) disable iff (!solving_i) start_i |-> state_q == IDLE)
  else $error("a panel began before the last one was finished");
`endif
endmodule
