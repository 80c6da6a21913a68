// A block RAM with one write port and one read port. Data comes a cycle after its address, late in
// that cycle, and holds until the next read. Reading a word while it is written gives an undefined
// value, unless READ_FIRST.
module cruet_ram #(
    parameter int WIDTH      = 8,     // bits in a word
    parameter int DEPTH      = 1024,  // words
    /* verilator lint_off UNUSEDPARAM */
    parameter bit READ_FIRST = 1'b0   // such a read gives the old word
    /* verilator lint_on UNUSEDPARAM */
) (
    input logic clk_i,

    input logic                     write_i,
    input logic [$clog2(DEPTH)-1:0] write_addr_i,
    input logic [        WIDTH-1:0] write_data_i,

    input  logic                     read_i,
    input  logic [$clog2(DEPTH)-1:0] read_addr_i,
    output logic [        WIDTH-1:0] read_data_o
);
  (* ram_style = "block", no_rw_check = !READ_FIRST *) logic [WIDTH-1:0] words[DEPTH];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_addr_i] <= write_data_i;
    if (read_i) read_data_o <= words[read_addr_i];
  end
endmodule
