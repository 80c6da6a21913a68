// Turns each column that is tapped from the array into a row's pivot, and the right-hand side into
// the solution.
//
// The pivot is the first non-zero entry at a position that is not yet used. The row gets the column
// with 1 added there, the position, and the pivot's inverse; or 0 as inverse if there is no pivot,
// which makes the row do nothing. The time is the same either way: the next column may reach that
// row five cycles after this one's last beat.
//
// Unknown p is then the right-hand side's entry at p's position. That is read one beat at a time,
// so a wide right-hand side has to come twice.
module cruet_pivot
  import cruet_isa_pkg::*;
  import cruet_pkg::*;
  import cruet_gf_pkg::*;
#(
    parameter  int LANES         = 48,
    parameter  int ROWS          = 8,
    localparam int POSITION_BITS = $clog2(2 * LANES)
) (
    input logic clk_i,

    input logic               solving_i,   // low between systems
    /* verilator lint_off UNUSEDSIGNAL */
    input format_t            format_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic         [7:0] unknowns_i,
    input scalar_addr_t       solution_i,

    output logic        [$clog2(ROWS)-1:0] tap_row_o,
    input  logic        [     8*LANES-1:0] tap_i,
    input  column_tag_t                    tap_tag_i,

    output logic    [              1:0] load_beat_o[ROWS],
    output logic    [      8*LANES-1:0] column_o,
    output logic    [POSITION_BITS-1:0] position_o,
    output logic                        beat_o,
    output matrix_t                     inverse_o,

    output scalar_write_t       unknown_o,
    output logic                beat_read_o,  // a beat of the right-hand side is used up
    output logic          [7:0] rank_o
);
  localparam int NIBBLES = 2 * LANES;

  typedef logic [POSITION_BITS-1:0] position_t;
  typedef struct packed {
    logic      found;
    logic      beat;
    position_t position;
  } pivot_t;

  logic [8*LANES-1:0] column1_q, column2_q, column3_q;
  logic [2:1] valid_q;
  logic [4:1] beat_q, is_pivot_q;
  logic [7:0] taps_q, pivots_q;
  logic right_side_q, wanted_beat_q, keeps_q;

  logic tapped;
  assign tapped = tap_tag_i.valid && tap_tag_i.tapped;
  assign tap_row_o = taps_q[$clog2(ROWS)-1:0];

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[1], tapped};
    beat_q <= {beat_q[3:1], tap_tag_i.beat};
    is_pivot_q <= {is_pivot_q[3:1], tapped && !right_side_q};
    right_side_q <= taps_q == unknowns_i;
    keeps_q <= valid_q[1] && (is_pivot_q[1] || beat_q[1] == wanted_beat_q);
    if (solving_i) column1_q <= tap_i;
    if (valid_q[1]) column2_q <= column1_q;
    if (keeps_q) column3_q <= column2_q;
    if (tapped && !right_side_q && tap_tag_i.beat == format_i.two_beats) taps_q <= taps_q + 1'b1;
    if (!solving_i) {valid_q, is_pivot_q, taps_q} <= '0;
  end

  // Search. Lanes past the cell hold anything; they lose, being last, and are refused below.
  logic [NIBBLES-1:0] used_q[2];
  logic [NIBBLES-1:0] candidates_q;
  pivot_t first_q, recalled;
  logic reading_q;

  function automatic pivot_t first_of(logic [NIBBLES-1:0] candidates);
    logic [(1<<POSITION_BITS)-1:0] any = (1 << POSITION_BITS)'(candidates);
    position_t at[1<<POSITION_BITS];
    for (int i = 0; i < 1 << POSITION_BITS; i++) at[i] = position_t'(i);
    for (int span = 1; span < 1 << POSITION_BITS; span *= 2) begin
      for (int i = 0; i + span < NIBBLES; i += 2 * span) begin
        at[i]  = any[i] ? at[i] : at[i+span];
        any[i] = any[i] || any[i+span];
      end
    end
    return '{found: any[0], beat: beat_q[2], position: at[0]};
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_q[1]) begin
      for (int i = 0; i < NIBBLES; i++) begin
        candidates_q[i] <= column1_q[4*i+:4] != '0 && !used_q[beat_q[1]][i];
      end
    end
    if (reading_q) first_q <= recalled;
    else if (valid_q[2]) first_q <= first_of(candidates_q);
  end

  // Choose. Marking a lane past the cell does no harm, so only found_q waits for that test.
  logic [6:0] beat_bytes_q;
  logic found_q, chosen, in_cell;
  logic [7:0] entry_q, element, inverse_q;
  logic [LANES-1:0] chosen_byte;
  logic high_nibble;

  assign chosen = is_pivot_q[3] && first_q.found && !(beat_q[3] && found_q);
  assign in_cell = 7'(first_q.position[POSITION_BITS-1:1]) < beat_bytes_q;
  assign chosen_byte = LANES'(chosen) << first_q.position[POSITION_BITS-1:1];
  assign high_nibble = format_i.nibbles && first_q.position[0];
  assign inverse_o = matrix_of(inverse_q, format_i.nibbles);
  assign element = !found_q ? '0 :
      !format_i.nibbles ? entry_q : 8'(position_o[0] ? entry_q[7:4] : entry_q[3:0]);

  always_ff @(posedge clk_i) begin
    beat_bytes_q <= beat_q[2] ? format_i.last_bytes : format_i.first_bytes;
    if (!(is_pivot_q[3] && beat_q[3] && found_q)) begin
      found_q    <= first_q.found && (in_cell || !is_pivot_q[3]);
      beat_o     <= first_q.beat;
      position_o <= first_q.position;
      entry_q    <= column3_q[8*first_q.position[POSITION_BITS-1:1]+:8];
    end
    if (is_pivot_q[3]) begin
      for (int i = 0; i < LANES; i++) begin
        column_o[8*i+:8] <= column3_q[8*i+:8] ^
            (chosen_byte[i] ? (high_nibble ? 8'h10 : 8'h01) : '0);
        for (int beat = 0; beat < 2; beat++) begin
          if (chosen_byte[i] && beat_q[3] == 1'(beat)) begin
            if (!high_nibble) used_q[beat][2*i] <= 1'b1;
            if (high_nibble || !format_i.nibbles) used_q[beat][2*i+1] <= 1'b1;
          end
        end
      end
    end
    if (is_pivot_q[4]) inverse_q <= inverse_of(element, format_i.nibbles);
    if (!solving_i) used_q <= '{default: '0};
  end

  always_ff @(posedge clk_i) begin
    for (int row = 0; row < ROWS; row++) begin
      logic loads;
      loads = is_pivot_q[3] && pivots_q[$clog2(ROWS)-1:0] == $clog2(ROWS)'(row);
      load_beat_o[row] <= {loads && beat_q[3], loads && !beat_q[3]};
    end
  end

  // Remember each pivot, then read the unknowns out.
  (* ram_style = "distributed" *) pivot_t pivots[MAX_COLUMNS];
  logic [7:0] unknown_q;
  logic [2:1] read_q;
  scalar_addr_t target_q;

  assign recalled = pivots[unknown_q];

  always_ff @(posedge clk_i) begin
    if (is_pivot_q[4] && beat_q[4] == format_i.two_beats) begin
      pivots[pivots_q] <= '{found: found_q, beat: beat_o, position: position_o};
      pivots_q <= pivots_q + 1'b1;
      rank_o <= (pivots_q == '0 ? '0 : rank_o) + 8'(found_q);
    end

    read_q <= {read_q[1], reading_q};
    beat_read_o <= read_q[2] && !read_q[1];
    unknown_q <= reading_q ? unknown_q + 1'b1 : '0;
    target_q <= read_q[2] ? target_q + 1'b1 : solution_i;
    if (valid_q[1] && !is_pivot_q[1] && beat_q[1] == wanted_beat_q) reading_q <= 1'b1;
    if (reading_q && unknown_q + 1'b1 == unknowns_i) reading_q <= 1'b0;
    if (beat_read_o) wanted_beat_q <= 1'b1;
    if (!solving_i) {pivots_q, reading_q, read_q, wanted_beat_q, beat_read_o} <= '0;
  end

  assign unknown_o = '{
          banks: 8'(read_q[2] && (!found_q || beat_o == wanted_beat_q)) << target_q[2:0],
          addr: target_q,
          data: {8{element}}
      };
endmodule
