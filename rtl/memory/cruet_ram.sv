// A block RAM with one write port and one read port, and a register after it: data comes two cycles
// after its address. Reading a word while it is written gives an undefined value, unless
// READ_FIRST.
module cruet_ram #(
    parameter int WIDTH      = 8,
    parameter int DEPTH      = 1024,
    /* verilator lint_off UNUSEDPARAM */
    parameter bit READ_FIRST = 1'b0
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
  logic [WIDTH-1:0] word_q;
  logic read_q;

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_addr_i] <= write_data_i;
    if (read_i) word_q <= words[read_addr_i];
    read_q <= read_i;
    if (read_q) read_data_o <= word_q;
  end
endmodule
