// The systolic array: ROWS rows of LANES multipliers, and the units that steer it. Partial sums, or
// columns under elimination, flow from row 0 down to the accumulator.
module cruet_array
  import cruet_pkg::*;
  import cruet_gf_pkg::*;
#(
    parameter int LANES = 48,
    parameter int ROWS  = 8
) (
    input logic clk_i,
    input logic rst_i,

    input format_t format_i,

    // Dot products. Row r's operand comes 4 + r cycles after the slot.
    input  logic                busy_i,
    input  slot_t               slot_i,
    input  logic  [       63:0] scalars_i,
    input  logic  [8*LANES-1:0] operand_i[ROWS],
    output logic                retire_o,

    // Elimination. A column comes four cycles after it is asked for, and is zero otherwise.
    input  logic                        solve_i,
    input  cell_addr_t                  matrix_i,
    input  logic          [        7:0] unknowns_i,
    input  scalar_addr_t                solution_i,
    output logic                        solving_o,
    output logic                        solved_o,
    output logic          [        7:0] rank_o,
    output access_t                     column_read_o,
    input  logic          [8*LANES-1:0] column_i,
    output scalar_write_t               unknown_o,

    output logic                  writes_next_o,
    output access_t               write_o,
    output logic    [8*LANES-1:0] write_data_o
);
  localparam int READ_CYCLES = 4;

  logic [8*LANES-1:0] flow[ROWS+1];
  column_tag_t tag[ROWS+1];
  logic [7:0] scalar[ROWS];

  logic [$clog2(ROWS)-1:0] tap_row;
  logic [1:0] load_beat[ROWS];
  logic [8*LANES-1:0] pivot_column;
  logic [$clog2(2*LANES)-1:0] pivot_position;
  logic pivot_beat, tapped, beat_read;
  matrix_t inverse;
  access_t column_write;

  cruet_scalar_feed #(
      .ROWS(ROWS)
  ) u_scalar_feed (
      .clk_i,
      .slot_i,
      .scalars_i,
      .scalar_o(scalar)
  );

  cruet_solver #(
      .ROWS(ROWS)
  ) u_solver (
      .clk_i,
      .rst_i,
      .two_beats_i(format_i.two_beats),
      .start_i    (solve_i),
      .matrix_i,
      .unknowns_i,
      .solving_o,
      .done_o     (solved_o),
      .read_o     (column_read_o),
      .tapped_o   (tapped),
      .returned_i (tag[ROWS]),
      .write_o    (column_write),
      .beat_read_i(beat_read)
  );

  column_tag_t [READ_CYCLES-1:0] read_tags_q;
  always_ff @(posedge clk_i) begin
    read_tags_q <= {read_tags_q[READ_CYCLES-2:0], column_read_o.valid, column_read_o.beat, tapped};
    if (rst_i) read_tags_q <= '0;
  end
  assign tag[0]  = read_tags_q[READ_CYCLES-1];
  assign flow[0] = column_i;

  for (genvar row = 0; row < ROWS; row++) begin : g_row
    column_tag_t passing;
    always_comb begin
      passing = tag[row];
      if (passing.tapped && tap_row == $bits(tap_row)'(row)) passing.valid = 1'b0;
    end

    cruet_array_row #(
        .LANES(LANES)
    ) u_row (
        .clk_i,
        .rst_i,
        .active_i        (busy_i || solving_o),
        .solving_i       (solving_o),
        .nibbles_i       (format_i.nibbles),
        .two_beats_i     (format_i.two_beats),
        .scalar_i        (scalar[row]),
        .operand_i       (operand_i[row]),
        .flow_i          (flow[row]),
        .tag_i           (passing),
        .flow_o          (flow[row+1]),
        .tag_o           (tag[row+1]),
        .load_beat_i     (load_beat[row]),
        .pivot_column_i  (pivot_column),
        .pivot_position_i(pivot_position),
        .pivot_beat_i    (pivot_beat),
        .inverse_i       (inverse)
    );
  end

  cruet_pivot #(
      .LANES(LANES),
      .ROWS (ROWS)
  ) u_pivot (
      .clk_i,
      .solving_i  (solving_o),
      .format_i,
      .unknowns_i,
      .solution_i,
      .tap_row_o  (tap_row),
      .tap_i      (flow[$clog2(ROWS+1)'(tap_row)]),
      .tap_tag_i  (tag[$clog2(ROWS+1)'(tap_row)]),
      .load_beat_o(load_beat),
      .column_o   (pivot_column),
      .position_o (pivot_position),
      .beat_o     (pivot_beat),
      .inverse_o  (inverse),
      .unknown_o,
      .beat_read_o(beat_read),
      .rank_o
  );

  // A slot's tag waits while its sum passes through the rows. Only the valid bits need a reset.
  localparam int TAG_CYCLES = READ_CYCLES + ROWS - 1;

  sum_tag_t slot_tag, waited_tag, sum_tag_q;
  logic [TAG_CYCLES-1:0] slots_q;
  logic adds_q;

  assign slot_tag = '{
          first: slot_i.first,
          times_z: slot_i.times_z,
          retires: slot_i.retires,
          write: '{valid: slot_i.last, beat: slot_i.beat, addr: slot_i.result}
      };

  cruet_delay #(
      .WIDTH ($bits(sum_tag_t)),
      .CYCLES(TAG_CYCLES)
  ) u_tag_delay (
      .clk_i,
      .data_i(slot_tag),
      .data_o(waited_tag)
  );

  // In elimination every column is a finished sum.
  always_ff @(posedge clk_i) begin
    slots_q         <= {slots_q[TAG_CYCLES-2:0], slot_i.valid};
    adds_q          <= slots_q[TAG_CYCLES-1] || solving_o;
    sum_tag_q       <= waited_tag;
    sum_tag_q.first <= waited_tag.first || solving_o;
    if (!slots_q[TAG_CYCLES-1] || rst_i) {sum_tag_q.retires, sum_tag_q.write.valid} <= '0;
    if (rst_i) slots_q <= '0;
  end

  assign retire_o = sum_tag_q.retires;
  assign writes_next_o = sum_tag_q.write.valid || column_write.valid;

  always_ff @(posedge clk_i) begin
    write_o <= column_write.valid ? column_write : sum_tag_q.write;
    if (rst_i) write_o.valid <= 1'b0;
  end

  cruet_accumulator #(
      .LANES(LANES)
  ) u_accumulator (
      .clk_i,
      .two_beats_i (format_i.two_beats),
      .last_bytes_i(format_i.last_bytes),
      .poly_i      (format_i.poly),
      .add_i       (adds_q),
      .first_i     (sum_tag_q.first),
      .times_z_i   (sum_tag_q.times_z),
      .beat_i      (sum_tag_q.write.beat),
      .sum_i       (flow[ROWS]),
      .total_o     (write_data_o)
  );
endmodule
