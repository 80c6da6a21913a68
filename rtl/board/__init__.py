"""The boards and their clocks, for the flows and the benches that build a top level."""
