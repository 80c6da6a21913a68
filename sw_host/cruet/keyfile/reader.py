"""Turn the bytes of a key file into a key, or say what is wrong with them."""

from dataclasses import dataclass

from cruet.algorithms import Algorithm, find_algorithm, list_algorithms
from cruet.context import is_pair
from cruet.errors import KeyFileError, UsageError
from cruet.keyfile import der, pem
from cruet.keys import PublicKey, SecretKey

#: Goes before the usual PEM label when an algorithm has no object identifier.
OWN_LABEL = "CRUET "


@dataclass(frozen=True)
class _Found:
    """The key's bytes, and the algorithms that its wrapping allows."""

    key: bytes
    candidates: list[Algorithm]


def decode_public_key(data: bytes, alg: Algorithm | str | None = None) -> PublicKey:
    """Read PEM, DER or raw bytes. `alg` is needed only where they do not name the algorithm."""
    stated = None if alg is None else find_algorithm(alg)
    found = _unwrap(data, stated, secret=False)
    fitting = [each for each in found.candidates if each.public_key_bytes == len(found.key)]
    return PublicKey(_choose(found, fitting, stated), found.key)


def decode_secret_key(data: bytes, alg: Algorithm | str | None = None) -> SecretKey:
    """As decode_public_key. A public part, if there is one, must match the secret part."""
    stated = None if alg is None else find_algorithm(alg)
    found = _unwrap(data, stated, secret=True)
    keys = [key for each in found.candidates if (key := _split(each, found.key))]
    sound = {key.algorithm: key for key in keys if not key.public or is_pair(key, key.public)}
    if keys and not sound:
        raise KeyFileError("the key is damaged or mislabelled: its secret and public parts differ")
    return sound[_choose(found, list(sound), stated)]


def _split(algorithm: Algorithm, key: bytes) -> SecretKey | None:
    secret, public = key[: algorithm.secret_key_bytes], key[algorithm.secret_key_bytes :]
    if len(secret) < algorithm.secret_key_bytes or len(public) not in (
        0,
        algorithm.public_key_bytes,
    ):
        return None
    return SecretKey(algorithm, secret, PublicKey(algorithm, public) if public else None)


def _choose(found: _Found, fitting: list[Algorithm], stated: Algorithm | None) -> Algorithm:
    names = " or ".join(each.name for each in fitting or found.candidates)
    if not fitting:
        raise KeyFileError(f"the key is damaged: {len(found.key)} bytes do not fit {names}")
    if stated and stated in fitting:
        return stated
    if stated:
        raise KeyFileError(f"the key is for {names}, and must not be used as {stated}")
    if len({each.n for each in fitting}) > 1:  # UOV's Is, with one n, is one scheme in both rounds
        raise KeyFileError(f"the key's round is unknown; pass --alg {names}")
    return max(fitting, key=lambda each: each.round)


def _unwrap(data: bytes, stated: Algorithm | None, *, secret: bool) -> _Found:
    if not data:
        raise KeyFileError("the file is empty")
    if blocks := pem.find_blocks(data):
        return _unwrap_pem(_pick_block(blocks, secret), secret)
    if contents := der.decode(data):
        return _unwrap_der(contents, secret)
    if stated is None:
        raise KeyFileError("this is neither PEM nor DER; a raw key needs --alg")
    sizes = {True: stated.secret_key_bytes, False: stated.public_key_bytes}
    if len(data) == sizes[not secret]:
        raise _wrong_kind(secret)
    if len(data) != sizes[secret]:
        cause = "is truncated" if len(data) < sizes[secret] else "has bytes added"
        raise KeyFileError(
            f"the key {cause} or is not {stated}: it has {len(data)} bytes, not {sizes[secret]}"
        )
    return _Found(data, [stated])


def _pick_block(blocks: list[pem.Block], secret: bool) -> pem.Block:
    kind, other = ("PRIVATE KEY", "PUBLIC KEY") if secret else ("PUBLIC KEY", "PRIVATE KEY")
    wanted = {block for block in blocks if block.label.endswith(kind)}
    if len(wanted) > 1:
        raise KeyFileError(f"the file holds {len(wanted)} keys; give each a file of its own")
    if wanted:
        return wanted.pop()
    if any(block.label.endswith(other) for block in blocks):
        raise _wrong_kind(secret)
    raise KeyFileError(f"this is a {blocks[0].label}, not a {kind}")


def _unwrap_pem(block: pem.Block, secret: bool) -> _Found:
    body = block.decode()
    if block.label.startswith(OWN_LABEL):
        name, key = der.decode_named(body)
        found = _Found(key, [_named(name)])
    elif contents := der.decode(body):
        found = _unwrap_der(contents, secret)
    else:
        raise KeyFileError(f"this {block.label} is damaged, or is not a UOV or MAYO key")
    if block.algorithm is None:
        return found
    labelled = _named(block.algorithm)
    if labelled not in found.candidates:
        raise KeyFileError(f"the Algorithm line says {labelled}, but the key is of another kind")
    return _Found(found.key, [labelled])


def _unwrap_der(contents: der.Contents, secret: bool) -> _Found:
    if contents.secret != secret:
        raise _wrong_kind(secret)
    candidates = [each for each in list_algorithms() if each.oid == contents.oid]
    if not candidates:
        raise KeyFileError(f"the key is of an unknown algorithm or round (OID {contents.oid})")
    return _Found(contents.key, candidates)


def _named(name: str) -> Algorithm:
    try:
        return find_algorithm(name[:80])
    except UsageError as error:
        raise KeyFileError(f"the key names an unknown algorithm or round: {error}") from None


def _wrong_kind(secret_wanted: bool) -> KeyFileError:
    given, wanted = ("public", "secret") if secret_wanted else ("secret", "public")
    return KeyFileError(f"this is a {given} key, where a {wanted} key is needed")
