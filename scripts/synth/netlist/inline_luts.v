// A Yosys techmap from the 7 series' LUTs to its own, which are one table look-up each.

(* techmap_celltype = "LUT1 LUT2 LUT3 LUT4 LUT5 LUT6" *)
module inline_lut (output O, input I0, I1, I2, I3, I4, I5);
  parameter _TECHMAP_CELLTYPE_ = "";
  parameter INIT = 0;

  localparam WIDTH = _TECHMAP_CELLTYPE_[7:0] - "0";

  wire [5:0] inputs = {I5, I4, I3, I2, I1, I0};

  \$lut #(.WIDTH(WIDTH), .LUT(INIT[2**WIDTH-1:0])) _TECHMAP_REPLACE_ (.A(inputs[WIDTH-1:0]), .Y(O));
endmodule
