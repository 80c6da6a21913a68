// Decides when each instruction may start and when it is finished, and what the cycle counts as.
//
// Whatever touches a stream first waits for the other units, and `fill` is held while the host is
// late. So nothing is computed in a cycle that counts as waiting.
module cruet_dispatcher
  import cruet_isa_pkg::*;
  import cruet_regs_pkg::*;
  import cruet_pkg::*;
#(
    parameter int LANES = 48,
    parameter int CELLS = 8192
) (
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  issue_t issue_i,
    input  move_t  move_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic   finished_o,
    output value_t result_o,

    output logic     mac_valid_o,
    input  logic     mac_ready_i,
    input  backlog_t mac_backlog_i,
    output logic     fill_valid_o,
    input  logic     fill_ready_i,
    input  backlog_t fill_backlog_i,
    input  logic     rekeying_i,
    output logic     solve_o,
    input  logic     solved_i,
    output logic     move_o,
    input  logic     moved_i,
    input  logic     move_waiting_i,
    output logic     clear_sponge_o,
    input  logic     sponge_busy_i,

    output logic open_o,
    output logic close_o,
    input  logic in_has_bytes_i,
    input  logic in_ended_i,
    output logic end_o,
    input  logic out_has_room_i,
    input  logic out_empty_i,

    output logic [ 6:0] param_index_o,
    input  logic [15:0] param_data_i,
    input  logic        two_beats_i,
    input  key_e        key_i,
    input  logic [ 7:0] rank_i,
    input  logic        any_i,
    input  logic [63:0] fold_i,
    input  logic [15:0] sponge_status_i,

    output logic   halt_o,
    output logic   too_long_o,
    output logic   illegal_o,
    output logic   streams_key_o,
    output logic   waiting_o,
    output phase_e phase_o
);
  function automatic logic is(opcode_e opcode);
    return issue_i.valid && issue_i.opcode == opcode;
  endfunction

  logic array_idle, fill_idle, quiet, settled;
  assign array_idle = mac_backlog_i == '0;
  assign fill_idle = fill_backlog_i == '0;
  assign quiet = array_idle && !sponge_busy_i && !rekeying_i;
  // By then the last move has reached its sink, and a host that keeps up has taken it.
  assign settled = issue_i.age >= 2;

  logic from_host, to_host, several_beats, moving, may_move;
  assign from_host = move_i.source inside {SOURCE_INPUT, SOURCE_MESSAGE};
  assign to_host = move_i.sink == SINK_OUTPUT;
  assign several_beats = move_i.sink == SINK_CELLS && (two_beats_i || move_i.has_records);
  assign may_move = (quiet || !(from_host || to_host)) &&
      (fill_idle || !(from_host || move_i.sink == SINK_AES)) &&
      (array_idle || !(several_beats || move_i.source == SOURCE_CELLS));

  logic closing, ending, halting;
  always_comb begin
    moving         = is(OP_MOVE) || is(OP_PAD);
    closing        = is(OP_CLOSE) && quiet;
    ending         = is(OP_END) && quiet && issue_i.age != '0;
    halting        = is(OP_HALT) && quiet && fill_idle && settled;
    mac_valid_o    = is(OP_MAC);
    fill_valid_o   = is(OP_FILL);
    solve_o        = is(OP_SOLVE) && array_idle && fill_idle;
    clear_sponge_o = is(OP_CLEAR) && !sponge_busy_i;
    open_o         = is(OP_OPEN);
    illegal_o      = issue_i.valid && (issue_i.opcode == '0 || issue_i.opcode > OP_WAIT_FILL);
  end

  assign move_o = moving && may_move;
  assign close_o = closing && in_ended_i;
  assign too_long_o = closing && in_has_bytes_i;
  assign end_o = ending && out_has_room_i;
  assign halt_o = halting && out_empty_i;
  assign streams_key_o = moving && (from_host || to_host) &&
      (move_i.source == SOURCE_CELLS || move_i.sink == SINK_CELLS);
  assign waiting_o = move_waiting_i || (closing && !in_ended_i && !in_has_bytes_i) ||
      (ending && !out_has_room_i) || (halting && !out_empty_i);

  always_comb begin
    case (issue_i.opcode)
      OP_SET, OP_SHAPE, OP_STEPS, OP_OPEN: finished_o = 1'b1;
      OP_MUL, OP_PARAM, OP_GET: finished_o = settled;
      OP_MAC: finished_o = mac_ready_i;
      OP_FILL: finished_o = fill_ready_i;
      OP_CLEAR: finished_o = !sponge_busy_i;
      OP_CLOSE: finished_o = close_o;
      OP_END: finished_o = end_o;
      OP_WAIT_MAC: finished_o = mac_backlog_i <= backlog_t'(issue_i.a);
      OP_WAIT_FILL: finished_o = fill_backlog_i <= backlog_t'(issue_i.a);
      default: finished_o = 1'b0;
    endcase
    finished_o |= solved_i || moved_i;
  end

  always_ff @(posedge clk_i) begin
    param_index_o <= issue_i.a_plus_imm[6:0];
    unique case (status_e'(issue_i.flags[$bits(status_e)-1:0]))
      STATUS_KEY:      result_o <= value_t'(key_i);
      STATUS_RANK:     result_o <= value_t'(rank_i);
      STATUS_ANY:      result_o <= value_t'(any_i);
      STATUS_FOLD:     result_o <= value_t'(fold_i);
      STATUS_FOLD_ANY: result_o <= value_t'(fold_i != '0);
      STATUS_SPONGE:   result_o <= value_t'(sponge_status_i);
      STATUS_LANES:    result_o <= value_t'(LANES);
      STATUS_CELLS:    result_o <= two_beats_i ? value_t'(CELLS / 2) : value_t'(CELLS);
    endcase
    if (issue_i.opcode == OP_PARAM) result_o <= value_t'(param_data_i);
  end

  logic hashing;
  assign hashing = sponge_busy_i ||
      (moving && (move_i.source inside {SOURCE_SPONGE, SOURCE_STATE} ||
                  move_i.sink inside {SINK_SPONGE, SINK_STATE}));

  always_comb begin
    if (waiting_o) phase_o = PHASE_WAIT;
    else if (solve_o) phase_o = PHASE_SOLVER;
    else if (!fill_idle) phase_o = PHASE_EXPANSION;
    else if (!array_idle) phase_o = PHASE_ARRAY;
    else if (hashing) phase_o = PHASE_HASH;
    else phase_o = PHASE_CONTROL;
  end
endmodule
