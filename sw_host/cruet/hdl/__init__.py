"""What the hardware sources say: builds, the register map and the SoC."""
