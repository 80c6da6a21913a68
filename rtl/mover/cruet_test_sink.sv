// The `test` sink, where a program compares strings of bytes: equal ones cancel in the fold.
//
// During an audit the input port's beats join the fold too, before any register has held them. A
// program that reads its input back from memory so finds a bit that flipped anywhere on the way.
module cruet_test_sink (
    input logic clk_i,
    input logic rst_i,

    input logic clear_i,
    input logic audit_i,  // clears too

    input logic        valid_i,
    input logic [63:0] data_i,

    input logic        port_taken_i,
    input logic [ 7:0] port_keep_i,
    input logic [63:0] port_data_i,

    output logic        any_o,
    output logic [63:0] fold_o,
    output logic [10:0] received_o,     // bytes that joined the fold from the port; it wraps
    output logic        parity_error_o  // in received_o: the fold cannot see added zeros
);
  logic auditing_q, odd_q;
  logic [ 7:0] arriving;
  logic [10:0] received;
  logic [63:0] arriving_data;

  assign arriving = auditing_q && port_taken_i ? port_keep_i : '0;
  assign received = received_o + 11'(cruet_pkg::count_kept(arriving));

  for (genvar i = 0; i < 8; i++) begin : g_byte
    assign arriving_data[8*i+:8] = arriving[i] ? port_data_i[8*i+:8] : '0;
  end

  always_ff @(posedge clk_i) begin
    any_o               <= any_o || (valid_i && data_i != '0);
    fold_o              <= fold_o ^ (valid_i ? data_i : '0) ^ arriving_data;
    {odd_q, received_o} <= {^received, received};
    parity_error_o      <= ^{odd_q, received_o};
    if (clear_i || audit_i || rst_i) begin
      {any_o, fold_o, odd_q, received_o, parity_error_o} <= '0;
      auditing_q <= audit_i;
    end
  end
endmodule
