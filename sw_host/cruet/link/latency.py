"""An FTDI adapter holds a short reply for its latency timer, 16 ms unless told otherwise."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

#: Linux's ftdi_sio driver shows each port's timer here, in milliseconds.
ADAPTERS = Path("/sys/bus/usb-serial/devices")


def shorten_latency(port: Any) -> None:
    """Set the timer of an open pyserial port to 1 ms, or say how. Other ports are left alone."""
    timer = ADAPTERS / Path(os.path.realpath(port.port)).name / "latency_timer"
    if _milliseconds(timer) <= 1:
        return
    with suppress(ValueError):  # the driver takes this from anyone who may open the port
        port.set_low_latency_mode(True)
    if _milliseconds(timer) > 1:
        with suppress(OSError):
            timer.write_text("1")
    if (left := _milliseconds(timer)) > 1:
        logging.getLogger("cruet").warning(
            "%s holds each reply for up to %d ms; to end that, run: echo 1 | sudo tee %s",
            *(port.port, left, timer),
        )


def _milliseconds(timer: Path) -> int:
    try:
        return int(timer.read_text())
    except (OSError, ValueError):
        return 0
