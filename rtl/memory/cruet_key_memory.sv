// Key memory: one bank for each array row. Cell a is word a / ROWS of bank a mod ROWS, so any ROWS
// consecutive cells, or cells COLUMN_PITCH apart, are read at once. The second beats of wide cells
// are in the upper half.
//
// One cell is written in a cycle. The array never waits, the mover waits for the array, and `fill`
// keeps out of the way of both. Slots and single reads must not overlap.
module cruet_key_memory
  import cruet_isa_pkg::*;
  import cruet_pkg::*;
#(
    parameter int LANES = 48,
    parameter int ROWS  = 8,
    parameter int DEPTH = 1024
) (
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input  slot_t               slot_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic  [8*LANES-1:0] operand_o[ROWS], // 4 + r cycles after the slot

    input  access_t               read_i,
    output logic    [8*LANES-1:0] read_data_o, // four cycles later; zero otherwise

    input access_t               array_write_i,
    input logic    [8*LANES-1:0] array_data_i,
    input access_t               mover_write_i,
    input logic    [8*LANES-1:0] mover_data_i,
    input access_t               fill_write_i,
    input logic    [8*LANES-1:0] fill_data_i
);
  localparam int BANK_BITS = $clog2(ROWS);
  localparam int WORD_BITS = $clog2(DEPTH);

  typedef logic [BANK_BITS-1:0] bank_t;
  typedef logic [WORD_BITS-1:0] word_t;

  function automatic word_t word_of(cell_addr_t addr);
    return word_t'(addr >> BANK_BITS);
  endfunction

  function automatic word_t in_beat(word_t word, logic beat);
    return word | word_t'(beat) << WORD_BITS - 1;
  endfunction

  access_t write;
  logic [ROWS-1:0] write_banks_q;
  word_t write_word_q;
  logic [8*LANES-1:0] write_data_q;

  assign write = array_write_i.valid ? array_write_i :
      mover_write_i.valid ? mover_write_i : fill_write_i;

  always_ff @(posedge clk_i) begin
    write_banks_q <= ROWS'(write.valid) << bank_t'(write.addr);
    write_word_q  <= in_beat(word_of(write.addr), write.beat);
    if (array_write_i.valid) write_data_q <= array_data_i;
    else if (mover_write_i.valid) write_data_q <= mover_data_i;
    else write_data_q <= fill_data_i;
  end

  logic slot_valid_q, slot_beat_q;
  word_t first_word_q, result_word_q;

  always_ff @(posedge clk_i) begin
    slot_valid_q  <= slot_i.valid;
    slot_beat_q   <= slot_i.beat;
    first_word_q  <= word_of(slot_i.cells);
    result_word_q <= word_of(slot_i.result);
  end

  for (genvar bank = 0; bank < ROWS; bank++) begin : g_bank
    // How many words past the first term's this bank's term lies.
    function automatic word_t distance(bank_t first_bank, logic column);
      word_t words = '0;
      for (int first = 0; first < ROWS; first++) begin
        int term = (bank + ROWS - first) % ROWS;
        if (first_bank == bank_t'(first)) begin
          words = column ? word_t'((first + term * COLUMN_PITCH) / ROWS) :
              word_t'((first + term) / ROWS);
        end
      end
      return words;
    endfunction

    word_t distance_q, wanted, skewed, addr_q;
    logic has_result_q, skewed_valid, read_q;

    always_ff @(posedge clk_i) begin
      distance_q   <= distance(bank_t'(slot_i.cells), slot_i.column);
      has_result_q <= slot_i.add_result && bank_t'(slot_i.result) == bank_t'(bank);
    end

    assign wanted = in_beat(has_result_q ? result_word_q : first_word_q + distance_q, slot_beat_q);

    cruet_delay #(
        .WIDTH (1 + WORD_BITS),
        .CYCLES(bank)
    ) u_skew (
        .clk_i,
        .data_i({slot_valid_q, wanted}),
        .data_o({skewed_valid, skewed})
    );

    always_ff @(posedge clk_i) begin
      read_q <= skewed_valid || (read_i.valid && bank_t'(read_i.addr) == bank_t'(bank));
      addr_q <= read_i.valid ? in_beat(word_of(read_i.addr), read_i.beat) : skewed;
    end

    cruet_ram #(
        .WIDTH(8 * LANES),
        .DEPTH(DEPTH)
    ) u_ram (
        .clk_i,
        .write_i     (write_banks_q[bank]),
        .write_addr_i(write_word_q),
        .write_data_i(write_data_q),
        .read_i      (read_q),
        .read_addr_i (addr_q),
        .read_data_o (operand_o[bank])
    );
  end

  logic  [3:1] not_reading_q;
  bank_t [3:1] read_bank_q;

  always_ff @(posedge clk_i) begin
    not_reading_q <= {not_reading_q[2:1], !read_i.valid};
    read_bank_q   <= {read_bank_q[2:1], bank_t'(read_i.addr)};
    read_data_o   <= not_reading_q[3] ? '0 : operand_o[read_bank_q[3]];
  end
endmodule
