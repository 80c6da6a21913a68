"""Build the SoC: its firmware, and its Verilog."""
