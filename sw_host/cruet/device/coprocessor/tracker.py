"""What the host knows of the keys on a coprocessor, so that it need not ask or load again."""

import hashlib
import os
from collections.abc import Mapping

from cruet.crypto.keys import PublicKey, Slot
from cruet.device.tasks import SigningKey
from cruet.link.protocol import Cache, KeyState
from cruet.sealed.key import SealedKey

Key = SigningKey | PublicKey

_PIN_SALT = os.urandom(16)


class KeyTracker:
    """Only these methods change what is known. Each is named for what happened.

    Report a loss before sending the request that causes it, since the reply may never come.
    """

    def __init__(self) -> None:
        self._loaded: object = None
        self._streams = False
        self._state = KeyState()  # the firmware's own, of the key that was loaded last
        self._may_resume = True
        self._labels: Mapping[int, bytes] | None = None
        self._sealed_may_be_open = False

    def is_loaded(self, key: Key) -> bool:
        return self._loaded == _identity(key)

    @property
    def streams(self) -> bool:
        """Whether the key is too large for the core, which asks for it at each use."""
        return self._streams

    @property
    def was_used(self) -> bool:
        """Whether the key has signed or verified since it was loaded."""
        return bool(self._state.was_used)

    @property
    def is_warm(self) -> bool:
        return bool(self._state.held & Cache.EXPANDED)

    @property
    def may_become_warm(self) -> bool:
        return not self._state.held | self._state.refused

    @property
    def may_resume(self) -> bool:
        """Whether the core may still hold a key from before this connection."""
        return self._may_resume

    @property
    def labels(self) -> Mapping[int, bytes] | None:
        """The slots' labels, as last listed on this connection."""
        return self._labels

    @property
    def sealed_may_be_open(self) -> bool:
        return self._sealed_may_be_open

    def key_loaded(self, key: Key, *, streams: bool) -> None:
        self._loaded, self._may_resume = _identity(key), False
        self._streams, self._state = streams, KeyState()

    def key_resumed(self, key: Slot | PublicKey, state: KeyState) -> None:
        self.key_loaded(key, streams=False)
        self._state = state

    def key_used(self) -> None:
        self._state.was_used = True

    def key_expanded(self) -> None:
        self._state.held = Cache.EXPANDED

    def expansion_refused(self) -> None:
        self._state.refused = Cache.EXPANDED

    def key_dropped(self) -> None:
        self._loaded = None

    def keygen_started(self) -> None:
        self._loaded, self._may_resume = None, False

    def secrets_closed(self) -> None:
        """A slot's key or a public key stays in the core, for whoever resumes it."""
        self._loaded, self._may_resume = None, True

    def slots_listed(self, labels: Mapping[int, bytes]) -> None:
        self._labels = labels

    def slots_changed(self) -> None:
        """The firmware drops the loaded key with any change to a slot."""
        self._loaded = self._labels = None

    def sealed_key_opening(self) -> None:
        self._loaded, self._sealed_may_be_open = None, True

    def sealed_key_closed(self) -> None:
        self._sealed_may_be_open = False

    def connection_ended(self) -> None:
        """Another host may use the device before the next begins."""
        self._loaded = self._labels = None
        self._may_resume = True


def _identity(key: Key) -> object:
    """What is remembered of the loaded key. That outlasts the call, so it must not hold a PIN."""
    if isinstance(key, SealedKey) and key.terms.pin:
        return key.with_pin(None), hashlib.blake2b(key.terms.pin, salt=_PIN_SALT).digest()
    return key
