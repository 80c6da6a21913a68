"""Generate keys, sign and verify on the core."""

from collections.abc import Callable, Iterator

from cruet.crypto.algorithms import Algorithm
from cruet.crypto.keys import KeyPair, PublicKey
from cruet.crypto.pairing import remembered_public_key
from cruet.device.coprocessor import keygen
from cruet.device.coprocessor.core import Core
from cruet.device.coprocessor.loading import Loader, may_stream
from cruet.device.coprocessor.runs import Means, Signing, Verifying
from cruet.device.coprocessor.sealer import CoreSealer
from cruet.device.parts import Settings, Signer
from cruet.device.tasks import HashOn, Report, SigningKey, SignOptions, Task


class CoreSigner(Signer):
    def __init__(self, core: Core, loader: Loader, sealer: CoreSealer, settings: Settings) -> None:
        self._core, self._loader, self._sealer, self._settings = core, loader, sealer, settings

    def keygen(self, algorithm: Algorithm, seed: bytes, report: Report) -> KeyPair:
        return keygen.pair(self._core, algorithm, seed, report)

    def sign(self, key: SigningKey, tasks: Iterator[Task], options: SignOptions) -> Iterator[Task]:
        return Signing(self._means(), key, options).over(tasks)

    def verify(self, key: PublicKey, tasks: Iterator[Task], hash_on: HashOn) -> Iterator[Task]:
        return Verifying(self._means(), key, hash_on).over(tasks)

    def public_key_for_host_check(
        self, key: SigningKey, options: SignOptions, derive: Callable[[SigningKey], PublicKey]
    ) -> PublicKey | None:
        """The core cannot check what it signs with a key that streams."""
        if may_stream(key):
            return options.public or remembered_public_key(key)
        return options.public

    def _means(self) -> Means:
        return Means(self._core, self._loader, self._settings.keep_warm, self._sealer.await_press)
