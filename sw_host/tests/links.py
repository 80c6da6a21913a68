"""A small algorithm, and a device on any port."""

from cruet.device.coprocessor import Coprocessor
from cruet.link.link import Link

#: Small enough for thousands of operations on the RTL, and for the mock core.
TINY = "uov-r3-q256n28m12-pkc-skc"


def connect(port, timeout=120):
    return Coprocessor("test", Link(port, "test", timeout))
