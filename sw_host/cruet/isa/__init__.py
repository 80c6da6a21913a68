"""The coprocessor's instruction set: its table, assembler and disassembler."""
