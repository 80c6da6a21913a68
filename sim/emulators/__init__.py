"""Other processors, emulated, to run libcruet and the Linux driver on."""
