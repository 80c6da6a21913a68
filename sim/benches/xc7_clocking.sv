// Stand-ins for the 7 series' clock primitives. The PLL checks its settings, then passes its input
// through, so a bench drives the oscillator pin at the system clock's rate.

// verilator lint_off DECLFILENAME
// verilator lint_off UNUSEDSIGNAL

module PLLE2_BASE #(
  parameter real CLKIN1_PERIOD = 0.0,
  parameter int DIVCLK_DIVIDE = 1,
  parameter int CLKFBOUT_MULT = 5,
  parameter int CLKOUT0_DIVIDE = 1
) (
  input  logic CLKIN1, CLKFBIN, RST, PWRDWN,
  output logic CLKFBOUT, CLKOUT0, CLKOUT1, CLKOUT2, CLKOUT3, CLKOUT4, CLKOUT5, LOCKED
);

  localparam real VCO_MHZ = 1000.0 / CLKIN1_PERIOD * CLKFBOUT_MULT / DIVCLK_DIVIDE;

  if (VCO_MHZ < 800.0 || VCO_MHZ > 1600.0 || VCO_MHZ / CLKOUT0_DIVIDE != 100.0) begin : g_bad_rate
    $error("the VCO is out of range, or the clock is not 100 MHz");
  end

  int cycles_q;

  initial cycles_q = 0;
  always @(posedge CLKIN1) if (!LOCKED) cycles_q <= cycles_q + 1;

  assign LOCKED = cycles_q == 100;
  assign CLKOUT0 = CLKIN1;
  assign {CLKFBOUT, CLKOUT1, CLKOUT2, CLKOUT3, CLKOUT4, CLKOUT5} = '0;

endmodule

module BUFG (
  input  logic I,
  output logic O
);

  assign O = I;

endmodule
