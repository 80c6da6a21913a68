// The system clock on an ECP5, in steps of 5 MHz.

module cruet_pll #(
  parameter int unsigned OSCILLATOR_MHZ = 25,
  parameter int unsigned CLOCK_MHZ = 60
) (
  input  logic oscillator_i,
  output logic clk_o,
  output logic locked_o
);

  localparam int STEP_MHZ = 5;
  localparam int VCO_DIVIDER = 600 / CLOCK_MHZ;  // the middle of 400 to 800 MHz

  if (OSCILLATOR_MHZ % STEP_MHZ != 0 || CLOCK_MHZ % STEP_MHZ != 0) begin : g_bad_rates
    $error("OSCILLATOR_MHZ and CLOCK_MHZ must be multiples of 5");
  end

  // The loop filter's settings are those that Project Trellis's ecppll gives.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
    .CLKI_DIV    (OSCILLATOR_MHZ / STEP_MHZ),
    .CLKFB_DIV   (CLOCK_MHZ / STEP_MHZ),
    .FEEDBK_PATH ("CLKOP"),
    .CLKOP_ENABLE("ENABLED"),
    .CLKOP_DIV   (VCO_DIVIDER),
    .CLKOP_CPHASE((VCO_DIVIDER - 1) / 2)
  ) u_pll (
    .CLKI        (oscillator_i),
    .CLKFB       (clk_o),
    .RST         (1'b0),
    .STDBY       (1'b0),
    .PHASESEL0   (1'b0),
    .PHASESEL1   (1'b0),
    .PHASEDIR    (1'b1),
    .PHASESTEP   (1'b1),
    .PHASELOADREG(1'b1),
    .PLLWAKESYNC (1'b0),
    .ENCLKOP     (1'b0),
    .CLKOP       (clk_o),
    .LOCK        (locked_o)
  );

endmodule
