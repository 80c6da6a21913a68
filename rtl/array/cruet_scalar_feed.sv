// Gives each row its scalar for a slot. Row r serves bank r, and so the term whose cell lies there.
// A row with no term gets 0, and the row that reads the old result gets 1.
module cruet_scalar_feed
  import cruet_pkg::*;
#(
    parameter int ROWS = 8
) (
    input logic clk_i,

    /* verilator lint_off UNUSEDSIGNAL */
    input slot_t        slot_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic  [63:0] scalars_i, // two cycles after the slot, in bank order

    output logic [7:0] scalar_o[ROWS]  // 3 + r cycles after the slot
);
  localparam int BANK_BITS = $clog2(ROWS);

  typedef struct packed {
    logic                 valid;
    logic [3:0]           terms;
    logic                 add_result;
    logic [BANK_BITS-1:0] first_bank;
    logic [BANK_BITS-1:0] result_bank;
    logic [2:0]           first_byte;
  } placement_t;

  placement_t placement_q;
  always_ff @(posedge clk_i) begin
    placement_q <= '{
        valid: slot_i.valid,
        terms: slot_i.terms,
        add_result: slot_i.add_result,
        first_bank: slot_i.cells[BANK_BITS-1:0],
        result_bank: slot_i.result[BANK_BITS-1:0],
        first_byte: slot_i.scalars[2:0]
    };
  end

  for (genvar row = 0; row < ROWS; row++) begin : g_row
    logic [BANK_BITS-1:0] term;
    logic [2:0] byte_q;
    logic has_term_q, has_result_q;
    logic [7:0] scalar_q;

    assign term = BANK_BITS'(row) - placement_q.first_bank;

    always_ff @(posedge clk_i) begin
      byte_q <= placement_q.first_byte + 3'(term);
      has_term_q <= placement_q.valid && 4'(term) < placement_q.terms;
      has_result_q <= placement_q.add_result && placement_q.result_bank == BANK_BITS'(row);
      scalar_q <= has_term_q ? scalars_i[8*byte_q+:8] : 8'(has_result_q);
    end

    cruet_delay #(
        .WIDTH (8),
        .CYCLES(row)
    ) u_skew (
        .clk_i,
        .data_i(scalar_q),
        .data_o(scalar_o[row])
    );
  end
endmodule
