"""Carry requests to a coprocessor, and its replies back. See docs/protocol.md."""

#: START_BAUD of protocol.h, which is too slow to parse at the start of every command.
DEFAULT_BAUD = 1_000_000
DEFAULT_TIMEOUT = 10.0
