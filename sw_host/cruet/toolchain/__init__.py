"""Find, fetch and run the programs that build things, and keep what they build."""
