"""The host's own hash of a message that passes on its way to a device."""

from cruet.crypto.algorithms import Algorithm
from cruet.crypto.context import Context
from cruet.crypto.keys import SecretKey
from cruet.crypto.verifier import Verifier

#: A context can take a megabyte, and hundreds of messages can be waiting for their signatures.
_KEPT_BYTES = 128 * 1024


class MessageHash:
    """It keeps a short message as it is, until the hash is needed."""

    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm = algorithm
        self._kept = bytearray()
        self._context: Context | None = None

    def absorb(self, data: bytes) -> None:
        if self._context or len(self._kept) + len(data) > _KEPT_BYTES:
            self._caught_up().absorb(data)
        else:
            self._kept += data

    def hashed_message(self) -> bytes:
        return self._caught_up().hashed_message()

    def sign(self, key: SecretKey, random: bytes) -> bytes:
        return self._caught_up().sign(key, random)

    def verify(self, verifier: Verifier, signature: bytes) -> bool:
        return verifier.verify(self._context or bytes(self._kept), signature)

    def _caught_up(self) -> Context:
        if not self._context:
            self._context = Context(self._algorithm)
            self._context.absorb(bytes(self._kept))
            self._kept.clear()
        return self._context
