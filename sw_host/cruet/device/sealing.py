"""The commands for sealed keys, with the waits for a PIN and for a press. See docs/protocol.md."""

import math
import os
import time
from collections.abc import Callable
from contextlib import suppress

from cruet.crypto.algorithms import Algorithm
from cruet.crypto.keys import PublicKey, SecretKey
from cruet.crypto.pairing import seed_of
from cruet.device.base import Device
from cruet.device.session import ExpiredError, Session
from cruet.errors import DeviceError, TouchError
from cruet.link import constants, protocol
from cruet.link.protocol import Command, Status, TouchState
from cruet.sealed.key import SealedKey, Terms

#: Has the device derive the public key of the sealed key that is open.
Derive = Callable[[Algorithm], PublicKey]

_RANDOM_BYTES = 32


class Sealing:
    """Each of `generate`, `seal` and `open` leaves its key open on the device, and no other."""

    def __init__(self, session: Session, device: Device) -> None:
        self._session = session
        self._device = device  # for its callbacks
        self._may_be_open = False
        self._genuine: set[tuple[bytes, str]] = set()

    def generate(self, terms: Terms, secret_id: str, derive: Derive) -> SealedKey:
        reply = self._request(Command.SEAL_NEW, terms, os.urandom(_RANDOM_BYTES))
        key = SealedKey(terms, secret_id, *_split(reply, terms), derive(terms.algorithm))
        self._genuine.add((key.tag, key.fingerprint))
        return key

    def seal(self, key: SecretKey, terms: Terms, secret_id: str, derive: Derive) -> SealedKey:
        seed, public = seed_of(key)
        reply = self._request(Command.SEAL, terms, seed.ljust(constants.MAX_SEED_BYTES, b"\0"))
        sealed = SealedKey(terms, secret_id, *_split(reply, terms), public)
        self._check_public(sealed, derive)  # which also shows that this build can run it
        return sealed

    def open(self, key: SealedKey, derive: Derive) -> None:
        sealed = protocol.SealedSeed(tag=key.tag, seed=key.sealed_seed).pack()
        self._request(Command.SEAL_OPEN, key.terms, sealed)
        self._check_public(key, derive)

    def close(self) -> None:
        if self._may_be_open:
            self._session.loaded = None
            self._session.command(Command.CLOSE)
            self._may_be_open = False

    def await_press(self, load: Callable[[], None]) -> None:
        """Return once the button has been pressed, which allows one signature at once.

        `load` brings the key back, since a long wait closes it.
        """
        try:
            self._watch_button(load)
        except TouchError:
            self.close()  # or a button that goes down now would count for the next signature
            raise

    def _watch_button(self, load: Callable[[], None]) -> None:
        timeout = self._device.press_timeout or self._session.timeout
        deadline, told = time.monotonic() + timeout, None
        while (state := self._button_state(load)) != bytes([TouchState.PRESSED]):
            is_up = state == bytes([TouchState.AWAITS_PRESS])
            with self._session.turns.midway():
                self._device.waiting("press", timeout)
                if told != is_up:
                    self._device.notify(
                        "waiting for a press of the device's button"
                        if is_up
                        else "the device's button is down; let it go, then press it"
                    )
            told = is_up
            if time.monotonic() >= deadline:
                raise TouchError(f"nobody pressed the device's button in {timeout:g} s")

    def _button_state(self, load: Callable[[], None]) -> bytes:
        with suppress(ExpiredError):
            return self._session.command(Command.TOUCH)
        load()
        return self._session.command(Command.TOUCH)

    def _check_public(self, key: SealedKey, derive: Derive) -> None:
        """Once for each key, as the whole public key crosses the link."""
        if (key.tag, key.fingerprint) not in self._genuine:
            key.check_public(derive(key.algorithm))
            self._genuine.add((key.tag, key.fingerprint))

    def _request(self, command: int, terms: Terms, rest: bytes) -> bytes:
        request = terms.encode() + rest
        self._session.loaded = None
        self._may_be_open = True
        if terms.needs_pin:
            self._await_turn_for_pin()
        return self._session.command(command, request, {Status.WRONG_SEAL: terms.wrong_seal()})

    def _await_turn_for_pin(self) -> None:
        """The device does the waiting, so a simulator's short seconds are short here too."""
        before = math.inf
        while left := self._milliseconds_to_pin():
            if left >= before:
                raise DeviceError("the device's wait for a PIN is not passing")
            with self._session.turns.midway():
                if before == math.inf:
                    self._device.notify(
                        f"waiting {math.ceil(left / 1000)} s until the device takes a PIN"
                    )
                self._device.waiting("pin", left / 1000)
            before = left

    def _milliseconds_to_pin(self) -> int:
        reply = self._session.command(Command.PIN_WAIT)
        return protocol.PinWait.unpack(reply).milliseconds


def _split(reply: bytes, terms: Terms) -> tuple[bytes, bytes]:
    sealed = protocol.SealedSeed.unpack(reply)
    return sealed.tag, sealed.seed[: terms.algorithm.keygen_random_bytes]
