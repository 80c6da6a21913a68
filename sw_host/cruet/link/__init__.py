"""Carry requests to a coprocessor, and its replies back. See docs/protocol.md."""

from cruet.link.constants import START_BAUD

DEFAULT_BAUD = START_BAUD
DEFAULT_TIMEOUT = 10.0
