"""Runs libcruet's Neon and Cortex-M4 builds under QEMU, and measures them."""
