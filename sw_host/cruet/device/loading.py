"""Get a key onto the core with the fewest bytes and cycles, and keep it warm there."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeGuard

from cruet.crypto.keys import PublicKey, SecretKey, Slot
from cruet.device.core import Core
from cruet.device.session import Input, Outcome
from cruet.device.tasks import Report, SigningKey
from cruet.hdl.parameters import parameter_words
from cruet.link import constants, protocol
from cruet.link.protocol import Cache, Command, CoreError, Item, Operation, StartFlag
from cruet.sealed.key import SealedKey

Key = SigningKey | PublicKey

_PIN_SALT = os.urandom(16)


@dataclass
class KeyState:
    """The firmware's key_state_t, followed here so that it need not be asked for."""

    streams: bool = False
    has_signed: bool = False
    held: int = 0
    refused: int = 0


def key_inputs(key: Key) -> dict[int, Input]:
    """What the core asks for when it loads the key, or each time if the key streams."""
    if isinstance(key, Slot | SealedKey):
        return {}
    return {Item.PUBLIC_KEY if isinstance(key, PublicKey) else Item.SECRET_KEY: key.data}


def may_stream(key: Key) -> TypeGuard[SecretKey]:
    """Whether this is a secret key that has matrices, and is more than a seed."""
    return isinstance(key, SecretKey) and not key.algorithm.compact_secret_key


def _identity(key: Key) -> object:
    """What is remembered of the loaded key. That outlasts the call, so it must not hold a PIN."""
    if isinstance(key, SealedKey) and key.terms.pin:
        return key.with_pin(None), hashlib.blake2b(key.terms.pin, salt=_PIN_SALT).digest()
    return key


class Loader:
    """Cycles spent here go into a report's `load_cycles`."""

    def __init__(self, core: Core, prepare: Callable[[Slot | SealedKey], None]) -> None:
        """`prepare` confirms that a slot still holds its key, or opens a sealed key."""
        self._core = core
        self._session = core.session
        self._prepare = prepare
        self.state = KeyState()

    def load(self, key: Key, report: Report, *, afresh: bool = False) -> None:
        report.load_cycles = report.load_cycles or 0
        if self._session.loaded == _identity(key) and not afresh:
            return
        self._session.loaded = None
        if isinstance(key, Slot | SealedKey):
            self._prepare(key)
        if not afresh and self._resume(key):
            return
        operation, inputs = Operation.LOAD_SECRET, key_inputs(key)
        if isinstance(key, Slot):
            outcome = self._core.run(report, operation, flags=StartFlag.FROM_SLOT, slot=key.number)
        elif isinstance(key, SealedKey):
            outcome = self._core.run(report, operation, flags=StartFlag.FROM_SEALED)
        else:
            operation = Operation.LOAD_PUBLIC if isinstance(key, PublicKey) else operation
            outcome = self._core.run(report, operation, inputs, key.algorithm)
        self.adopt(key, outcome)
        report.load_cycles += outcome.all_cycles

    def adopt(self, key: Key, outcome: Outcome) -> None:
        """Note that this operation has left the key loaded."""
        self._session.loaded, self._session.may_resume = _identity(key), False
        self.state = KeyState(streams=bool(outcome.status.key_streams))

    def may_expand(self, key: SigningKey) -> bool:
        """Whether the loaded key is cold, and could be warm for all that is known."""
        known = self.state.held | self.state.refused
        return key.algorithm.scheme == "uov" and not (may_stream(key) or known)

    def expand(self, report: Report) -> None:
        """Have the core keep the key's matrices, unless it has no room for them."""
        outcome = self._core.attempt(Operation.EXPAND)
        if outcome.status.error == CoreError.PARAMETERS:
            self.state.refused = Cache.EXPANDED
            return
        self._core.expect_success(report, outcome.status.error)
        self.state.held = Cache.EXPANDED
        report.load_cycles = (report.load_cycles or 0) + outcome.all_cycles

    def _resume(self, key: Key) -> bool:
        """Take over the key that an earlier session left on the core, if it is this one."""
        if not self._session.may_resume:
            return False
        if isinstance(key, Slot):
            reply = self._session.command(Command.RESUME_SLOT, bytes([key.number]))
        elif isinstance(key, PublicKey):
            request = protocol.ResumePublic(
                instance=protocol.Instance(parameter_words(key.algorithm)),
                fingerprint=hashlib.shake_256(key.data).digest(constants.FINGERPRINT_BYTES),
            ).pack()
            reply = self._session.command(Command.RESUME_PUBLIC, request)
        else:
            return False
        if reply:
            state = protocol.KeyState.unpack(reply)
            self.state = KeyState(False, bool(state.has_signed), state.held, state.refused)
            self._session.loaded, self._session.may_resume = key, False
        return bool(reply)
