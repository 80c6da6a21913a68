"""A libcruet context: one algorithm on one back end, with a message being absorbed."""

from itertools import count, takewhile
from typing import Any

from cruet.crypto import library
from cruet.crypto.algorithms import Algorithm
from cruet.crypto.keys import KeyPair, PublicKey, SecretKey
from cruet.crypto.library import check, ffi
from cruet.errors import UnsupportedError


def backends() -> list[str]:
    """The back ends that run on this processor, fastest first."""
    pointers = takewhile(bool, map(library.load().cruet_backend_at, count()))
    return [library.text(pointer) or "" for pointer in pointers]


class Context:
    def __init__(self, algorithm: Algorithm, backend: str | None = None) -> None:
        self._lib = lib = library.load()
        self._algorithm = algorithm
        size = lib.cruet_workspace_size(algorithm.handle, lib.CRUET_OP_ALL)
        if not size:
            raise UnsupportedError(f"this build of libcruet does not run {algorithm}")
        self._workspace = ffi.new("uint8_t[]", size)
        context = ffi.new("cruet_ctx **")
        name = backend.encode() if backend else ffi.NULL
        check(lib.cruet_open(context, self._workspace, size, algorithm.handle, name))
        self._context = context[0]

    @property
    def attempts(self) -> int:
        return int(self._lib.cruet_attempts(self._context))

    def keygen(self, seed: bytes) -> KeyPair:
        algorithm = self._algorithm
        public, secret = _output(algorithm.public_key_bytes), _output(algorithm.secret_key_bytes)
        arguments = (public, len(public), secret, len(secret), seed, len(seed))
        check(self._lib.cruet_keygen(self._context, *arguments))
        return KeyPair.of(algorithm, self._take(secret), self._take(public))

    def absorb(self, data: bytes) -> None:
        check(self._lib.cruet_absorb(self._context, data, len(data)))

    def hashed_message(self) -> bytes:
        """What a coprocessor needs in place of the message, which stays in the context.

        For UOV that is SHAKE256's 200 state bytes and a byte of position; for MAYO, the digest.
        """
        hashed, length = _output(self._lib.CRUET_HASHED_MESSAGE_MAX_BYTES), ffi.new("size_t *")
        check(self._lib.cruet_hashed_message(self._context, hashed, len(hashed), length))
        return self._take(hashed)[: length[0]]

    def sign(self, key: SecretKey, random: bytes) -> bytes:
        signature = _output(self._algorithm.signature_bytes)
        arguments = (signature, len(signature), key.data, len(key.data), random, len(random))
        check(self._lib.cruet_sign(self._context, *arguments))
        return self._take(signature)

    def verify(self, key: PublicKey, signature: bytes) -> bool:
        arguments = (signature, len(signature), key.data, len(key.data))
        return self._is_valid(self._lib.cruet_verify(self._context, *arguments))

    def expand(self, key: PublicKey) -> bytes:
        """A UOV or MAYO key's matrices, for `verify_expanded`."""
        lib = self._lib
        size = lib.cruet_alg_param(key.algorithm.handle, lib.CRUET_PARAM_EXPANDED_PUBLIC_KEY_BYTES)
        expanded = _output(size)
        check(lib.cruet_expand_public_key(self._context, expanded, size, key.data, len(key.data)))
        return bytes(ffi.buffer(expanded))

    def verify_expanded(self, expanded: bytes, signature: bytes) -> bool:
        arguments = (signature, len(signature), expanded, len(expanded))
        return self._is_valid(self._lib.cruet_verify_expanded(self._context, *arguments))

    def _is_valid(self, status: int) -> bool:
        if status == self._lib.CRUET_ERROR_SIGNATURE:
            return False
        check(status)
        return True

    def _take(self, output: Any) -> bytes:
        data = bytes(ffi.buffer(output))
        self._lib.cruet_wipe(output, len(output))
        return data


def _output(size: int) -> Any:
    return ffi.new("uint8_t[]", size)
