// Scalar memory: field elements, seeds, the saved sponge and the signature, a byte each with its
// parity. Its banks are a byte wide, so a byte for each comes from any address. Data is in bank
// order: address a is in byte a mod 8, or a mod BANKS in a wide read.
//
// A read checks the parity of all its bytes, so the wipe writes every byte before anything is read.
module cruet_scalar_memory
  import cruet_isa_pkg::*;
  import cruet_pkg::*;
#(
    parameter int BANKS = 8  // 8 or 16
) (
    input logic clk_i,
    input logic rst_i,

    input scalar_write_t write_i,

    input logic         read_i,
    input logic         wide_i,      // BANKS bytes, not eight
    input scalar_addr_t read_addr_i,

    // SCALAR_READ_LATENCY later, and the error one cycle after that.
    output logic [       63:0] read_data_o,
    output logic [8*BANKS-1:0] wide_data_o,
    output logic               parity_error_o
);
  if (BANKS != 8 && BANKS != 16) begin : g_bad_banks
    $error("scalar memory has 8 or 16 banks");
  end
  if (SCALAR_READ_LATENCY != 2) begin : g_bad_latency
    $error("the registers here do not match SCALAR_READ_LATENCY");
  end
  if (SCALAR_PITCH != 257) begin : g_bad_pitch
    $error("a column's addresses, here and in the move planner, do not match SCALAR_PITCH");
  end

  localparam int BANK_BITS = $clog2(BANKS);
  localparam int WORDS = SCALAR_BYTES / BANKS;

  typedef logic [BANK_BITS-1:0] bank_t;
  typedef logic [$clog2(WORDS)-1:0] word_t;

  // Banks below the first byte's hold bytes of the next word.
  function automatic logic wraps(int bank, bank_t first_bank);
    return bank < int'(first_bank);
  endfunction

  function automatic logic among_eight(int bank, bank_t first_bank);
    return (bank + BANKS - int'(first_bank)) % BANKS < 8;
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */
  scalar_write_t write_q;
  /* verilator lint_on UNUSEDSIGNAL */
  word_t write_word, write_next_q, read_word, read_next;
  bank_t write_bank, first_bank_q;
  logic [BANKS-1:0] wrong, wanted_q;
  logic [2:1] reading_q;
  logic wide_q;

  assign {write_word, write_bank} = write_q.addr;
  assign read_word = read_addr_i[SCALAR_BITS-1:BANK_BITS];
  assign read_next = read_word + 1'b1;

  always_ff @(posedge clk_i) begin
    write_q        <= write_i;
    write_next_q   <= write_i.addr[SCALAR_BITS-1:BANK_BITS] + 1'b1;
    reading_q      <= {reading_q[1], read_i};
    wide_q         <= wide_i;
    first_bank_q   <= bank_t'(read_addr_i);
    parity_error_o <= reading_q[2] && (wrong & wanted_q) != '0;
    for (int bank = 0; bank < BANKS; bank++) begin
      wanted_q[bank] <= wide_q || among_eight(bank, first_bank_q);
    end
    if (rst_i) {write_q.banks, reading_q, parity_error_o} <= '0;
  end

  for (genvar bank = 0; bank < BANKS; bank++) begin : g_bank
    logic [7:0] data;
    logic [8:0] stored, stored_q;

    // Byte t of a column is in the bank that it would have in a row, but t (SCALAR_PITCH - 1) higher.
    logic [2:0] steps_q;
    word_t in_row;

    always_ff @(posedge clk_i) steps_q <= write_i.column ? 3'(bank) - write_i.addr[2:0] : '0;
    assign in_row = wraps(bank, write_bank) ? write_next_q : write_word;
    assign data   = write_q.data[8*(bank%8)+:8];

    cruet_ram #(
        .WIDTH     (9),
        .DEPTH     (WORDS),
        .READ_FIRST(1'b1)
    ) u_ram (
        .clk_i,
        .write_i     (write_q.banks[bank%8] && among_eight(bank, write_bank)),
        .write_addr_i(in_row + word_t'(steps_q * ((SCALAR_PITCH - 1) / BANKS))),
        .write_data_i({^data, data}),
        .read_i,
        .read_addr_i (wraps(bank, bank_t'(read_addr_i)) ? read_next : read_word),
        .read_data_o (stored)
    );

    always_ff @(posedge clk_i) if (reading_q[1]) stored_q <= stored;

    assign wide_data_o[8*bank+:8] = stored_q[7:0];
    assign wrong[bank] = ^stored_q;
  end

  for (genvar i = 0; i < 8; i++) begin : g_byte
    assign read_data_o[8*i+:8] = wanted_q[i] ? wide_data_o[8*i+:8] : wide_data_o[8*(BANKS-8+i)+:8];
  end
endmodule
