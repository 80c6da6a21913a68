"""Verify many signatures under one public key."""

from cruet.crypto.context import Context
from cruet.crypto.keys import PublicKey

#: Expanding a key costs one or two verifications, and then saves a third or more of each.
_USES_BEFORE_EXPANDING = 4


class Verifier:
    """It expands a compact key once that pays. It is for one thread at a time."""

    def __init__(self, key: PublicKey) -> None:
        self.key = key
        self._may_expand = key.algorithm.compact_public_key and key.algorithm.scheme != "rainbow"
        self._uses = 0
        self._expanded: bytes | None = None
        self._context: Context | None = None

    def verify(self, message: bytes | Context, signature: bytes) -> bool:
        """`message` is the message itself, or a context that has absorbed it."""
        context = message if isinstance(message, Context) else self._absorb(message)
        if self._may_expand and self._uses == _USES_BEFORE_EXPANDING:
            self._expanded = Context(self.key.algorithm).expand(self.key)
        self._uses += 1
        if self._expanded:
            return context.verify_expanded(self._expanded, signature)
        return context.verify(self.key, signature)

    def _absorb(self, message: bytes) -> Context:
        """Verifying empties a context, so one serves for every message."""
        self._context = self._context or Context(self.key.algorithm)
        self._context.absorb(message)
        return self._context
