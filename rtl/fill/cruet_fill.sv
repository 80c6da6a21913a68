// Runs `fill`: expands the public AES-CTR stream into cells of key memory.
//
// Each cycle the planner asks AES for one stretch of the stream, and sends along a step that tells
// the packer what to do with it. A stretch that two cells share is computed once, and a seek costs
// nothing more than the bytes that it skips. The whole pipeline halts when the write port is taken,
// and while the core waits for the host.
module cruet_fill
  import cruet_isa_pkg::*;
  import cruet_pkg::*;
#(
    parameter int LANES      = 48,
    parameter int AES_BLOCKS = 1,
    parameter int AES_STAGES = 10
) (
    input logic clk_i,
    input logic rst_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  format_t     format_i,
    input  word_write_t key_write_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        four_rounds_i,
    output logic        rekeying_o,

    input  fill_t    fill_i,
    input  logic     fill_valid_i,
    output logic     fill_ready_o,
    output backlog_t backlog_o,
    output logic     aes_used_o,

    input  logic                  hold_i,
    input  logic                  port_taken_next_i,
    output access_t               write_o,
    output logic    [8*LANES-1:0] write_data_o
);
  localparam int STRETCH = 16 * AES_BLOCKS;
  localparam int SKIP_BITS = $clog2(STRETCH);
  localparam int PLACES = (LANES + 2 * STRETCH - 2) / STRETCH;

  typedef logic [SKIP_BITS-1:0] skip_t;
  typedef logic [$clog2(PLACES)-1:0] place_t;
  typedef struct packed {
    place_t  place;    // among the stretches that this beat of the cell touches
    logic    reuses;   // place 0 is the stretch before
    skip_t   skip;     // bytes of place 0 before the cell
    access_t write;    // valid if this stretch completes the beat
    logic    retires;
  } step_t;

  logic advance_q;

  // Key and IV.
  logic [255:0] key_and_iv_q;
  logic rekey_q, expanding_key;

  always_ff @(posedge clk_i) begin
    if (key_write_i.keep != '0) begin
      for (int i = 0; i < 32; i++) begin
        if (key_write_i.word[1:0] == 2'(i / 8) && key_write_i.keep[i%8]) begin
          key_and_iv_q[8*i+:8] <= key_write_i.data[8*(i%8)+:8];
        end
      end
      if (!key_write_i.word[1]) key_and_iv_q[255:128] <= '0;
    end
    rekey_q <= key_write_i.ends_move;
  end

  assign rekeying_o = key_write_i.ends_move || rekey_q || expanding_key;

  // The planner.
  fill_t queued, fill_q;
  logic queued_valid, valid_q, last_cell_q, beat_q, reuses_q, aes_ready, steps, take_fill;
  logic [$bits(stream_offset_t)-SKIP_BITS-1:0] stretch_q;
  logic [7:0] needed_q;  // bytes from the start of this stretch to the end of the beat
  skip_t skip_q;
  place_t place_q;

  cruet_fifo #(
      .WIDTH($bits(fill_t)),
      .DEPTH(QUEUE_DEPTH)
  ) u_queue (
      .clk_i,
      .rst_i,
      .in_data_i  (fill_i),
      .in_valid_i (fill_valid_i),
      .in_ready_o (fill_ready_o),
      .out_data_o (queued),
      .out_valid_o(queued_valid),
      .out_ready_i(take_fill),
      /* verilator lint_off PINCONNECTEMPTY */
      .level_o    ()
      /* verilator lint_on PINCONNECTEMPTY */
  );

  logic ends_beat_q, ends_cell, requests;
  logic [7:0] next_needed, seek_needed;
  skip_t next_skip;
  stream_offset_t seek_to;

  assign ends_cell = ends_beat_q && beat_q == format_i.two_beats;
  assign requests = valid_q && !expanding_key;
  assign steps = requests && aes_ready && advance_q;
  assign take_fill = advance_q && (!valid_q || (steps && ends_cell && last_cell_q));
  assign next_skip = skip_t'(needed_q);
  assign next_needed = 8'(next_skip) +
      8'(beat_q == format_i.two_beats ? format_i.first_bytes : format_i.last_bytes);
  assign seek_to = !valid_q || last_cell_q ? queued.offset : fill_q.offset;
  assign seek_needed = 8'(skip_t'(seek_to)) + 8'(format_i.first_bytes);

  always_ff @(posedge clk_i) begin
    aes_used_o <= steps;
    if (steps) begin
      beat_q <= ends_beat_q ? !ends_cell : beat_q;
      if (!ends_beat_q) begin
        stretch_q <= stretch_q + 1'b1;
        needed_q <= needed_q - 8'(STRETCH);
        ends_beat_q <= needed_q <= 8'(2 * STRETCH);
        place_q <= place_q + 1'b1;
        reuses_q <= 1'b0;
      end else begin
        logic reuses;
        reuses = next_skip != '0 && next_needed > 8'(STRETCH);
        if (reuses || next_skip == '0) stretch_q <= stretch_q + 1'b1;
        needed_q <= reuses ? next_needed - 8'(STRETCH) : next_needed;
        ends_beat_q <= next_needed <= (next_skip != '0 ? 8'(2 * STRETCH) : 8'(STRETCH));
        place_q <= place_t'(reuses);
        reuses_q <= reuses;
        skip_q <= next_skip;
      end
      if (ends_cell) begin
        fill_q.result <= fill_q.result + fill_q.result_step;
        fill_q.count  <= fill_q.count - 1'b1;
        fill_q.offset <= fill_q.offset + stream_offset_t'(fill_q.gap);
        fill_q.gap    <= fill_q.gap - 16'(format_i.bytes);
        last_cell_q   <= fill_q.count == 2;
      end
    end
    if (take_fill || (steps && ends_cell && fill_q.column)) begin
      {stretch_q, skip_q} <= seek_to;
      needed_q <= seek_needed;
      ends_beat_q <= seek_needed <= 8'(STRETCH);
      {place_q, reuses_q, beat_q} <= '0;
    end
    if (take_fill) begin
      // From here on, offset and gap describe the cell after the present one.
      fill_q        <= queued;
      fill_q.offset <= queued.offset + stream_offset_t'(queued.gap);
      fill_q.gap    <= queued.gap - 16'(format_i.bytes);
      valid_q       <= queued_valid;
      last_cell_q   <= queued.count[$bits(count_t)-1:1] == '0;
    end
    if (rst_i) valid_q <= 1'b0;
  end

  step_t planned, step;
  logic step_valid;
  logic [8*STRETCH-1:0] stretch;

  assign planned = '{
          place: place_q,
          reuses: reuses_q,
          skip: skip_q,
          write: '{valid: ends_beat_q, beat: beat_q, addr: fill_q.result},
          retires: ends_cell && last_cell_q
      };

  cruet_aes_ctr #(
      .BLOCKS   (AES_BLOCKS),
      .STAGES   (AES_STAGES),
      .TAG_WIDTH($bits(step_t))
  ) u_aes (
      .clk_i,
      .rst_i,
      .key_i       (key_and_iv_q[127:0]),
      .iv_i        (key_and_iv_q[255:128]),
      .four_rounds_i,
      .rekey_i     (rekey_q),
      .rekeying_o  (expanding_key),
      .advance_i   (advance_q),
      .in_valid_i  (requests),
      .in_ready_o  (aes_ready),
      .in_counter_i(18'(stretch_q) << $clog2(AES_BLOCKS)),
      .in_tag_i    (planned),
      .out_valid_o (step_valid),
      .out_data_o  (stretch),
      .out_tag_o   (step)
  );

  cruet_packer #(
      .LANES  (LANES),
      .STRETCH(STRETCH),
      .PLACES (PLACES)
  ) u_packer (
      .clk_i,
      .valid_i  (step_valid && advance_q),
      .stretch_i(stretch),
      .place_i  (step.place),
      .reuses_i (step.reuses),
      .skip_i   (step.skip),
      .beat_o   (write_data_o)
  );

  access_t write_q;
  logic retires_q, writes_next;

  assign writes_next = advance_q ? step_valid && step.write.valid : write_q.valid;
  assign write_o = '{valid: write_q.valid && advance_q, beat: write_q.beat, addr: write_q.addr};

  always_ff @(posedge clk_i) begin
    if (advance_q) {write_q, retires_q} <= {step.write, step.retires};
    write_q.valid <= writes_next;
    advance_q <= !hold_i && !(writes_next && port_taken_next_i);
    backlog_o <= backlog_o + backlog_t'(fill_valid_i && fill_ready_o) -
        backlog_t'(write_o.valid && retires_q);
    if (rst_i) {write_q.valid, backlog_o} <= '0;
  end
endmodule
