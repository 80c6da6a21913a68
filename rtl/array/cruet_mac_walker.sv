// Queues `mac` instructions and walks them: one stage steps from result to result, the next cuts
// each dot product into slots of up to ROWS terms. Nothing is lost between results or instructions.
//
// `.acc` makes the old result one more term. It shares the last slot if its bank is free there, and
// takes a slot of its own, first, if not. A wide cell is done beat by beat, except under `.horner`,
// where the beats alternate because multiplying by z carries from one into the other.
module cruet_mac_walker
  import cruet_isa_pkg::*;
  import cruet_pkg::*;
#(
    parameter int ROWS = 8
) (
    input logic clk_i,
    input logic rst_i,

    input logic two_beats_i,

    input  mac_t mac_i,
    input  logic mac_valid_i,
    output logic mac_ready_o,

    input  logic  stall_i,
    output slot_t slot_o,

    input  logic     retire_i,
    output backlog_t backlog_o
);
  localparam int BANK_BITS = $clog2(ROWS);

  mac_t queued, mac_q;
  logic queued_valid, mac_valid_q, mac_beat_q, take_mac, take_product;

  cruet_fifo #(
      .WIDTH($bits(mac_t)),
      .DEPTH(QUEUE_DEPTH)
  ) u_queue (
      .clk_i,
      .rst_i,
      .in_data_i  (mac_i),
      .in_valid_i (mac_valid_i),
      .in_ready_o (mac_ready_o),
      .out_data_o (queued),
      .out_valid_o(queued_valid),
      .out_ready_i(take_mac),
      /* verilator lint_off PINCONNECTEMPTY */
      .level_o    ()
      /* verilator lint_on PINCONNECTEMPTY */
  );

  always_ff @(posedge clk_i) begin
    backlog_o <= backlog_o + backlog_t'(mac_valid_i && mac_ready_o) - backlog_t'(retire_i);
    if (rst_i) backlog_o <= '0;
  end

  // From result to result.
  logic last_result_q, last_beat;
  assign last_beat = mac_beat_q || !two_beats_i || mac_q.flags.is_horner;
  assign take_mac  = !mac_valid_q || (take_product && last_beat && last_result_q);

  always_ff @(posedge clk_i) begin
    if (take_mac) begin
      mac_q         <= queued;
      mac_valid_q   <= queued_valid;
      mac_beat_q    <= 1'b0;
      last_result_q <= queued.count[$bits(count_t)-1:1] == '0;
    end else if (take_product) begin
      mac_beat_q <= !last_beat;
      if (last_beat) begin
        mac_q.result <= mac_q.result + mac_q.result_step;
        mac_q.scalars <= mac_q.scalars + mac_q.scalars_step;
        mac_q.cells <= mac_q.cells +
            (mac_q.flags.is_packed ? cell_addr_t'(mac_q.length) : mac_q.cells_step);
        mac_q.length <= mac_q.length + (mac_q.flags.is_shrink ? '1 : terms_t'(mac_q.flags.is_grow));
        mac_q.count <= mac_q.count - 1'b1;
        last_result_q <= mac_q.count == 2;
      end
    end
    if (rst_i) mac_valid_q <= 1'b0;
  end

  logic [BANK_BITS-1:0] result_term, last_terms;
  logic bank_is_free, result_goes_first;
  assign result_term = mac_q.result[BANK_BITS-1:0] - mac_q.cells[BANK_BITS-1:0];
  assign last_terms = mac_q.length[BANK_BITS-1:0];
  assign bank_is_free = last_terms != '0 && result_term >= last_terms && !mac_q.flags.is_horner;
  assign result_goes_first = mac_q.flags.is_acc && !bank_is_free;

  // From slot to slot.
  logic valid_q, first_q, beat_q, horner_q, column_q, retires_q, result_first_q, result_last_q;
  cell_addr_t cells_q, result_q;
  scalar_addr_t scalars_q;
  terms_t left_q;

  logic [3:0] width, terms;
  logic last_q, other_beat_follows;
  assign width = horner_q ? 4'd1 : 4'(ROWS);
  assign terms = result_first_q ? '0 : last_q ? left_q[3:0] : width;
  assign other_beat_follows = horner_q && two_beats_i && !beat_q;
  assign take_product = !valid_q || (!stall_i && last_q && !other_beat_follows);

  always_ff @(posedge clk_i) begin
    if (take_product) begin
      valid_q        <= mac_valid_q;
      first_q        <= 1'b1;
      beat_q         <= mac_beat_q;
      horner_q       <= mac_q.flags.is_horner;
      column_q       <= mac_q.flags.is_column;
      retires_q      <= last_beat && last_result_q;
      result_first_q <= result_goes_first;
      result_last_q  <= mac_q.flags.is_acc && bank_is_free;
      result_q       <= mac_q.result;
      cells_q        <= mac_q.cells;
      scalars_q      <= mac_q.scalars;
      left_q         <= mac_q.length;
      if (mac_q.length == '0) last_q <= 1'b1;
      else last_q <= !result_goes_first && fits(mac_q.length, 1, mac_q.flags.is_horner);
    end else if (!stall_i) begin
      if (horner_q) beat_q <= other_beat_follows;
      if (!other_beat_follows) begin
        first_q        <= 1'b0;
        result_first_q <= 1'b0;
        last_q         <= result_first_q ? fits(left_q, 1, horner_q) : fits(left_q, 2, horner_q);
        if (!result_first_q) begin
          cells_q   <= cells_q + cell_addr_t'(cells_stride());
          scalars_q <= scalars_q + scalar_addr_t'(width);
          left_q    <= left_q - terms_t'(width);
        end
      end
    end
    if (rst_i) valid_q <= 1'b0;
  end

  function automatic logic fits(terms_t length, int slots, logic horner);
    return horner ? length <= terms_t'(slots) : length <= terms_t'(slots * ROWS);
  endfunction

  function automatic int cells_stride();
    if (column_q) return horner_q ? COLUMN_PITCH : ROWS * COLUMN_PITCH;
    return int'(width);
  endfunction

  assign slot_o = '{
          valid: valid_q && !stall_i,
          cells: cells_q,
          scalars: scalars_q,
          terms: terms,
          column: column_q,
          add_result: result_first_q || (result_last_q && last_q),
          result: result_q,
          beat: beat_q,
          first: first_q,
          last: last_q,
          times_z: horner_q,
          retires: retires_q && last_q && !other_beat_follows
      };
endmodule
