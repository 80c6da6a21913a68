"""One interface to every build of libcruet, so that a test can take expected values from any."""

from abc import ABC, abstractmethod

from cruet import PublicKey, SecretKey, find_algorithm
from cruet.crypto.context import Context
from cruet.errors import DeviceError
from sim.emulators.arm import builds, emulate
from sim.emulators.arm.job import INVALID_SIGNATURE, Op, Reply, Request

MODELS = ("portable", "avx2", "neon", "m4")


class GoldenModel(ABC):
    @abstractmethod
    def keygen(self, alg: str, seed: bytes) -> tuple[bytes, bytes]:
        """The public key and the secret key."""

    @abstractmethod
    def sign(self, alg: str, secret_key: bytes, message: bytes, random: bytes) -> tuple[bytes, int]:
        """The signature and the number of attempts."""

    @abstractmethod
    def verify(self, alg: str, public_key: bytes, message: bytes, signature: bytes) -> bool: ...


def golden_model(name: str) -> GoldenModel:
    """An Arm build runs under QEMU. Any other name is a back end of this processor."""
    return _Emulated(builds.TARGETS[name]) if name in builds.TARGETS else _Native(name)


class _Native(GoldenModel):
    def __init__(self, backend: str) -> None:
        self._backend = backend

    def keygen(self, alg: str, seed: bytes) -> tuple[bytes, bytes]:
        pair = self._context(alg, b"").keygen(seed)
        return pair.public.data, pair.secret.data

    def sign(self, alg: str, secret_key: bytes, message: bytes, random: bytes) -> tuple[bytes, int]:
        context = self._context(alg, message)
        return context.sign(SecretKey(find_algorithm(alg), secret_key), random), context.attempts

    def verify(self, alg: str, public_key: bytes, message: bytes, signature: bytes) -> bool:
        key = PublicKey(find_algorithm(alg), public_key)
        return self._context(alg, message).verify(key, signature)

    def _context(self, alg: str, message: bytes) -> Context:
        context = Context(find_algorithm(alg), self._backend)
        context.absorb(message)
        return context


class _Emulated(GoldenModel):
    def __init__(self, target: builds.Target) -> None:
        self._target = target

    def keygen(self, alg: str, seed: bytes) -> tuple[bytes, bytes]:
        reply = self._serve(Request(Op.KEYGEN, alg, random=seed))
        return reply.public_key, reply.secret_key

    def sign(self, alg: str, secret_key: bytes, message: bytes, random: bytes) -> tuple[bytes, int]:
        reply = self._serve(Request(Op.SIGN, alg, secret_key, message, random))
        return reply.signature, reply.attempts

    def verify(self, alg: str, public_key: bytes, message: bytes, signature: bytes) -> bool:
        request = Request(Op.VERIFY, alg, public_key, message, signature=signature)
        return not self._serve(request, tolerated=INVALID_SIGNATURE).status

    def _serve(self, request: Request, tolerated: int = 0) -> Reply:
        (reply,) = emulate.run(self._target, [request])
        if reply.status not in (0, tolerated):
            raise DeviceError(f"{self._target.name}: {request} gave status {reply.status}")
        return reply
