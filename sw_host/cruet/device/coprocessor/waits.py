"""The waits for a press and for a PIN's turn, and what the user hears of them."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from cruet.device.coprocessor.session import ExpiredError, Session
from cruet.device.parts import Settings
from cruet.errors import DeviceError, TouchError
from cruet.link.protocol import Command, PinWait, TouchState


def await_press(session: Session, settings: Settings, load: Callable[[], None]) -> None:
    timeout = settings.press_timeout or session.timeout
    deadline, told = time.monotonic() + timeout, None
    while (state := _button_state(session, load)) != bytes([TouchState.PRESSED]):
        is_up = state == bytes([TouchState.AWAITS_PRESS])
        with session.turns.midway():
            settings.waiting("press", timeout)
            if told != is_up:
                settings.notify(
                    "waiting for a press of the device's button"
                    if is_up
                    else "the device's button is down; let it go, then press it"
                )
        told = is_up
        if time.monotonic() >= deadline:
            raise TouchError(f"nobody pressed the device's button in {timeout:g} s")


def await_turn_for_pin(session: Session, settings: Settings) -> None:
    """The device does the waiting, so a simulator's short seconds are short here too."""
    before = math.inf
    while left := PinWait.unpack(session.command(Command.PIN_WAIT)).milliseconds:
        if left >= before:
            raise DeviceError("the device's wait for a PIN is not passing")
        with session.turns.midway():
            if before == math.inf:
                settings.notify(f"waiting {math.ceil(left / 1000)} s until the device takes a PIN")
            settings.waiting("pin", left / 1000)
        before = left


def _button_state(session: Session, load: Callable[[], None]) -> bytes:
    with suppress(ExpiredError):
        return session.command(Command.TOUCH)
    load()
    return session.command(Command.TOUCH)
