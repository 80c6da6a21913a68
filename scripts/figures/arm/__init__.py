"""The Cortex-M4 and Neon benchmarks."""
