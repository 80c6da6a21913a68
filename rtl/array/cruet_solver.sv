// Feeds the array during Gauss-Jordan elimination by columns.
//
// In each pass the first ROWS columns are tapped, one for each row, to become pivots. The rest flow
// past them and are written back in place. A pass begins as soon as its first column is back. The
// right-hand side is the last column; when its turn to be tapped comes, it holds the solution.
module cruet_solver
  import cruet_pkg::*;
#(
    parameter int ROWS = 8
) (
    input logic clk_i,
    input logic rst_i,

    input logic two_beats_i,

    // The operands hold until done_o.
    input  logic             start_i,
    input  cell_addr_t       matrix_i,
    input  logic       [7:0] unknowns_i,
    output logic             solving_o,
    output logic             done_o,

    output access_t read_o,
    output logic    tapped_o,

    /* verilator lint_off UNUSEDSIGNAL */
    input  column_tag_t returned_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output access_t     write_o,

    input logic beat_read_i
);
  // The depth of the pivot unit's pipeline.
  localparam int PIVOT_CYCLES = 5;

  logic [7:0] column_q, pass_end_q, written_q, write_start_q;
  logic read_pass_q, write_pass_q, beat_q, parked_q, second_round_q;
  logic [2:0] pause_q;
  cell_addr_t write_addr_q;

  logic tapped, is_back, reads, is_right_side;
  assign tapped = column_q < pass_end_q;
  assign is_right_side = column_q == unknowns_i;
  assign is_back = read_pass_q == write_pass_q || column_q < written_q;
  assign reads = solving_o && !parked_q && pause_q == '0 && is_back;
  assign done_o = beat_read_i && second_round_q == two_beats_i;

  always_ff @(posedge clk_i) begin
    read_o   <= '{valid: reads, beat: beat_q, addr: matrix_i + cell_addr_t'(column_q)};
    tapped_o <= tapped;
    if (pause_q != '0) pause_q <= pause_q - 1'b1;
    if (reads) beat_q <= two_beats_i && !beat_q;
    if (reads && beat_q == two_beats_i) begin
      if (tapped) pause_q <= 3'(PIVOT_CYCLES - 1);
      if (!is_right_side) begin
        column_q <= column_q + 1'b1;
      end else if (tapped) begin
        parked_q <= 1'b1;
      end else begin
        column_q    <= pass_end_q;
        pass_end_q  <= pass_end_q + 8'(ROWS);
        read_pass_q <= !read_pass_q;
      end
    end
    if (beat_read_i && !done_o) {parked_q, second_round_q} <= 2'b01;

    if (returned_i.valid && returned_i.beat == two_beats_i) begin
      if (written_q == unknowns_i) begin
        written_q     <= write_start_q;
        write_addr_q  <= matrix_i + cell_addr_t'(write_start_q);
        write_start_q <= write_start_q + 8'(ROWS);
        write_pass_q  <= !write_pass_q;
      end else begin
        written_q    <= written_q + 1'b1;
        write_addr_q <= write_addr_q + 1'b1;
      end
    end

    if (!solving_o) begin
      {column_q, read_pass_q, write_pass_q, beat_q, parked_q, second_round_q, pause_q} <= '0;
      pass_end_q <= 8'(ROWS);
      written_q <= 8'(ROWS);
      write_start_q <= 8'(2 * ROWS);
      write_addr_q <= matrix_i + cell_addr_t'(ROWS);
    end
    solving_o <= start_i && !done_o;
    if (rst_i) solving_o <= 1'b0;
  end

  assign write_o = '{valid: returned_i.valid, beat: returned_i.beat, addr: write_addr_q};
endmodule
