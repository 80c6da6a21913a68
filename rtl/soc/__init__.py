"""The system on a chip, in LiteX: a RISC-V, a UART and the coprocessor."""
