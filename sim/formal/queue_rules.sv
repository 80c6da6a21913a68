// Words leave a queue in the order that they came, unchanged, and none is made up.
//
// The solver picks any one word with follow_i, and that word is followed through.

module queue_rules #(
  parameter int WIDTH = 1,
  parameter int CAPACITY = 2
) (
  input  logic                          clk_i,
  input  logic                          rst_i,
  input  logic                          follow_i,
  input  logic                          push_i,
  input  logic [WIDTH-1:0]              in_data_i,
  input  logic                          pop_i,
  input  logic [WIDTH-1:0]              out_data_i,
  output logic [$clog2(CAPACITY+2)-1:0] count_o = '0
);

  logic following_q = 1'b0;
  logic [$clog2(CAPACITY+2)-1:0] ahead_q;
  logic [WIDTH-1:0] word_q;
  logic leaves;

  assign leaves = following_q && pop_i && ahead_q == '0;

  always_ff @(posedge clk_i) begin
    count_o <= count_o + push_i - pop_i;
    if (following_q) begin
      ahead_q <= ahead_q - pop_i;
      following_q <= !leaves;
    end else begin
      ahead_q <= count_o - pop_i;
      word_q <= in_data_i;
      following_q <= push_i && follow_i;
    end
    if (rst_i) {count_o, following_q} <= '0;
  end

  always_comb begin
    if (!rst_i) begin
      assert (count_o <= CAPACITY);
      assert (!pop_i || count_o != '0);
      assert (!leaves || out_data_i == word_q);
      cover (leaves && count_o > 1);
    end
  end

endmodule
