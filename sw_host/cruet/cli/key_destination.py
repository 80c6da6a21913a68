"""Where a converted, sealed or unsealed key goes. That may be the file that it came from."""

from pathlib import Path

from cruet.cli.destinations import Destinations
from cruet.cli.inputs import STANDARD_STREAM, identity
from cruet.errors import UsageError
from cruet.keyfile.bundle import replace_key
from cruet.keyfile.reader import PUBLIC_KINDS, KeyFile


class KeyDestination:
    def __init__(self, source: str, out: str, force: bool) -> None:
        """`source` is the value of the verb's `name` argument."""
        self._out = out
        self._destinations = Destinations(force, in_place="name")
        self._destinations.check(out)
        existing = None if out == STANDARD_STREAM else identity(out)
        self.is_in_place = existing is not None and existing == identity(source)

    def write(self, old: KeyFile, data: bytes) -> None:
        """In place, only the key is replaced, and whatever is stored beside it stays."""
        if self.is_in_place:
            try:
                data = replace_key(Path(self._out).read_bytes(), old, data)
            except UsageError as loss:
                raise UsageError(f"{self._out} {loss}; write the key to another file") from None
        self._destinations.write(self._out, data, secret=old.kind not in PUBLIC_KINDS)
