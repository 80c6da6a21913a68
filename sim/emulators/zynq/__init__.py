"""A Zynq with no board: programs for 32-bit Arm, under QEMU, with the RTL on their bus."""
