// The system clock on a 7-series FPGA.

module cruet_pll #(
  parameter int unsigned OSCILLATOR_MHZ = 100,
  parameter int unsigned CLOCK_MHZ = 100
) (
  input  logic oscillator_i,
  output logic clk_o,
  output logic locked_o
);

  // The slowest speed grade allows 800 to 1,600 MHz.
  localparam int VCO_MHZ = 1000;

  if (VCO_MHZ % OSCILLATOR_MHZ != 0 || VCO_MHZ % CLOCK_MHZ != 0) begin : g_bad_rates
    $error("OSCILLATOR_MHZ and CLOCK_MHZ must divide 1000");
  end

  logic feedback, unbuffered;

  // No pin is timed against the clock, so the feedback needs no buffer.
  // verilator lint_off PINCONNECTEMPTY
  PLLE2_BASE #(
    .CLKIN1_PERIOD (1000.0 / OSCILLATOR_MHZ),
    .DIVCLK_DIVIDE (1),
    .CLKFBOUT_MULT (VCO_MHZ / OSCILLATOR_MHZ),
    .CLKOUT0_DIVIDE(VCO_MHZ / CLOCK_MHZ)
  ) u_pll (
    .CLKIN1  (oscillator_i),
    .CLKFBIN (feedback),
    .RST     (1'b0),
    .PWRDWN  (1'b0),
    .CLKFBOUT(feedback),
    .CLKOUT0 (unbuffered),
    .CLKOUT1 (),
    .CLKOUT2 (),
    .CLKOUT3 (),
    .CLKOUT4 (),
    .CLKOUT5 (),
    .LOCKED  (locked_o)
  );
  // verilator lint_on PINCONNECTEMPTY

  BUFG u_buffer (.I(unbuffered), .O(clk_o));

endmodule
