// Scalar memory: field elements, seeds, the saved sponge and the signature, a byte each with its
// parity. Eight byte-wide banks give or take eight bytes at any address, in bank order.
//
// A read checks the parity of all eight, so the wipe writes every byte before anything is read.
module cruet_scalar_memory
  import cruet_isa_pkg::*;
  import cruet_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input scalar_write_t write_i,

    input  logic                read_i,
    input  scalar_addr_t        read_addr_i,
    output logic         [63:0] read_data_o,    // two cycles later
    output logic                parity_error_o  // one cycle after that
);
  localparam int WORDS = SCALAR_BYTES / 8;

  typedef logic [$clog2(WORDS)-1:0] word_t;

  // Banks below the first byte's hold bytes of the next word.
  function automatic logic wraps(int bank, logic [2:0] first_bank);
    return bank < int'(first_bank);
  endfunction

  scalar_write_t write_q;
  word_t write_word, write_next_q, read_word, read_next;
  logic [7:0] wrong;
  logic [2:1] reading_q;

  assign write_word = write_q.addr[SCALAR_BITS-1:3];
  assign read_word  = read_addr_i[SCALAR_BITS-1:3];
  assign read_next  = read_word + 1'b1;

  always_ff @(posedge clk_i) begin
    write_q        <= write_i;
    write_next_q   <= write_i.addr[SCALAR_BITS-1:3] + 1'b1;
    reading_q      <= {reading_q[1], read_i};
    parity_error_o <= reading_q[2] && wrong != '0;
    if (rst_i) {write_q.banks, reading_q, parity_error_o} <= '0;
  end

  for (genvar bank = 0; bank < 8; bank++) begin : g_bank
    logic [8:0] stored;

    cruet_ram #(
        .WIDTH     (9),
        .DEPTH     (WORDS),
        .READ_FIRST(1'b1)
    ) u_ram (
        .clk_i,
        .write_i     (write_q.banks[bank]),
        .write_addr_i(wraps(bank, write_q.addr[2:0]) ? write_next_q : write_word),
        .write_data_i({^write_q.data[8*bank+:8], write_q.data[8*bank+:8]}),
        .read_i,
        .read_addr_i (wraps(bank, read_addr_i[2:0]) ? read_next : read_word),
        .read_data_o (stored)
    );

    assign read_data_o[8*bank+:8] = stored[7:0];
    assign wrong[bank] = ^stored;
  end
endmodule
