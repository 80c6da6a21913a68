"""Turn the bytes of a key file into a key, or say what is wrong with them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.crypto.keys import PublicKey, SecretKey
from cruet.crypto.pairing import damaged, is_intact
from cruet.errors import KeyFileError, PassphraseError
from cruet.keyfile import der, foreign, layouts, passphrases, pem
from cruet.keyfile.passphrases import Passphrase as Passphrase
from cruet.typecheck import typechecked

if TYPE_CHECKING:
    from cruet.sealed.key import SealedKey

#: Goes before the usual PEM label when an algorithm has no object identifier.
OWN_LABEL = "CRUET "

KeyFormat = Literal["pem", "der", "raw"]
Kind = Literal["secret", "sealed", "public", "certificate"]

#: How the PEM label of each kind ends.
LABELS: dict[Kind, str] = {
    "secret": "PRIVATE KEY",
    "sealed": "CRUET SEALED KEY",
    "public": "PUBLIC KEY",
    "certificate": "CERTIFICATE",
}

#: The kinds that can serve a purpose. Of several in one file, the first listed is taken.
SECRET_KINDS: tuple[Kind, ...] = ("secret",)
PUBLIC_KINDS: tuple[Kind, ...] = ("public", "certificate")
ANY_KIND = tuple(LABELS)


@dataclass(eq=False)
class KeyFile:
    """What a key file holds. `key` is None if it is encrypted and there was no passphrase."""

    kind: Kind
    format: KeyFormat
    algorithm: Algorithm | None
    key: "SecretKey | SealedKey | PublicKey | None"
    #: What else `cruet key inspect` shows. None of it is secret.
    facts: dict[str, object] = field(default_factory=dict)
    #: The form of the passphrase that opened it.
    passphrase: bytes | None = field(default=None, repr=False)

    def public_key(self) -> PublicKey:
        if not isinstance(self.key, PublicKey):
            raise _wrong_kind(self.kind, "public")
        return self.key

    def signing_key(self) -> "SecretKey | SealedKey":
        if self.key is None or isinstance(self.key, PublicKey | SecretKey):
            return self.secret_key()
        return self.key

    def secret_key(self) -> SecretKey:
        if self.key is None:
            raise PassphraseError("the key is encrypted, and needs its passphrase")
        if not isinstance(self.key, SecretKey):
            raise _wrong_kind(self.kind, "secret")
        return self.key


@typechecked
def decode_public_key(data: bytes, alg: Algorithm | str | None = None) -> PublicKey:
    """Read PEM, DER, raw bytes or a certificate. `alg` is needed only where they do not tell."""
    return decode_key_file(data, alg, PUBLIC_KINDS).public_key()


@typechecked
def decode_secret_key(
    data: bytes, alg: Algorithm | str | None = None, *, passphrase: Passphrase | None = None
) -> SecretKey:
    """As decode_public_key. A public part, if there is one, must match the secret part."""
    return decode_key_file(data, alg, SECRET_KINDS, passphrase).secret_key()


def decode_key_file(
    data: bytes,
    alg: Algorithm | str | None = None,
    kinds: tuple[Kind, ...] = ANY_KIND,
    passphrase: Passphrase | None = None,
    binding: bool = False,
) -> KeyFile:
    """Read a file of one of `kinds`, in any format.

    `binding` lets `alg` give the round of a seed that fits both. It is for verbs that never sign.
    """
    data, stated = bytes(data), None if alg is None else find_algorithm(alg)
    if not data:
        raise KeyFileError("the file is empty")
    if blocks := pem.find_blocks(data):
        kind, block = _pick_block(blocks, kinds)
        if kind == "sealed":
            return _read_sealed(block, stated)
        reader = _Reader("pem", (kind,), stated, passphrase, binding, block.algorithm)
        return reader.read_block(block)
    if contents := der.decode(data):
        return _Reader("der", kinds, stated, passphrase, binding).read(contents)
    return _read_raw(data, stated, kinds)


@dataclass(repr=False, eq=False)
class _Reader:
    format: KeyFormat
    kinds: tuple[Kind, ...]
    stated: Algorithm | None
    passphrase: Passphrase | None
    binding: bool
    label: str | None = None  # from the Algorithm line

    def read_block(self, block: pem.Block) -> KeyFile:
        foreign.refuse_by_label(block.label)
        if block.body.startswith(b"Proc-Type:"):
            raise KeyFileError(f"this {block.label} is encrypted in a way older than PKCS#8")
        body, own = block.decode(), block.label.startswith(OWN_LABEL)
        if own and "ENCRYPTED" not in block.label:
            return self._settle(self.kinds[0], self._find_named(body))
        if contents := der.decode(body):
            return self.read(contents, own)
        raise KeyFileError(f"this {block.label} is damaged, or is not a UOV or MAYO key")

    def read(self, contents: der.Contents | der.Encrypted, own: bool = False) -> KeyFile:
        kind = contents.kind if isinstance(contents, der.Contents) else "secret"
        if kind not in self.kinds:
            raise _wrong_kind(kind, self.kinds[0])
        if isinstance(contents, der.Encrypted):
            return self._decrypt(contents, own)
        return self._settle(kind, layouts.find_in(contents, self.label))

    def _decrypt(self, contents: der.Encrypted, own: bool) -> KeyFile:
        from cruet.keyfile.encryption import read_scheme  # ciphers are slow to import

        scheme = read_scheme(contents.scheme)
        passphrase = self.passphrase() if callable(self.passphrase) else self.passphrase
        if passphrase is None:
            algorithm = None if self.label is None else layouts.named(self.label)
            return KeyFile(
                "secret", self.format, algorithm, None, {"encryption": scheme.description}
            )
        given = passphrases.passphrase_bytes(passphrase)
        for form in passphrases.forms(given):
            plain = scheme.decrypt(contents.ciphertext, form) or b""
            if own and der.parse(der.NamedKey, plain) is not None:
                found = self._find_named(plain)
            elif isinstance(inner := der.decode(plain), der.Contents) and inner.kind == "secret":
                found = layouts.find_in(inner, self.label)
            else:
                continue
            file = self._settle("secret", found, encryption=scheme.description)
            file.passphrase = form
            return file
        raise passphrases.wrong(given)

    def _find_named(self, body: bytes) -> layouts.Found:
        return layouts.find_named(*der.decode_named(body), self.label)

    def _settle(self, kind: Kind, found: layouts.Found, **facts: object) -> KeyFile:
        key = (
            found.secret_key(self.stated, self.binding)
            if kind == "secret"
            else found.public_key(self.stated)
        )
        return KeyFile(kind, self.format, key.algorithm, key, facts)


def _read_sealed(block: pem.Block, stated: Algorithm | None) -> KeyFile:
    from cruet.keyfile.sealed import decode_sealed_block  # KMAC is slow to import

    key = decode_sealed_block(block, stated)
    facts = {name: getattr(key, name) for name in ("secret_id", "needs_pin", "needs_touch")}
    return KeyFile("sealed", "pem", key.algorithm, key, facts)


def _read_raw(data: bytes, stated: Algorithm | None, kinds: tuple[Kind, ...]) -> KeyFile:
    if stated is None or len(data) not in (stated.secret_key_bytes, stated.public_key_bytes):
        foreign.refuse_by_start(data)
    if stated is None:
        raise KeyFileError("this is neither PEM nor DER; a raw key needs --alg")
    sizes: dict[Kind, int] = {"secret": stated.secret_key_bytes, "public": stated.public_key_bytes}
    fitting = [kind for kind, size in sizes.items() if size == len(data)]
    if "secret" in fitting and "secret" in kinds:
        if not is_intact(key := SecretKey(stated, data)):
            raise damaged(stated)
        return KeyFile("secret", "raw", stated, key)
    if "public" in fitting and "public" in kinds:
        return KeyFile("public", "raw", stated, PublicKey(stated, data))
    if fitting:
        raise _wrong_kind(fitting[0], kinds[0])
    wanted = [size for kind, size in sizes.items() if kind in kinds]
    cause = "is truncated" if len(data) < max(wanted) else "has bytes added"
    raise KeyFileError(
        f"the key {cause} or is not {stated}: "
        f"it has {len(data)} bytes, not {' or '.join(map(str, wanted))}"
    )


def _pick_block(blocks: list[pem.Block], kinds: tuple[Kind, ...]) -> tuple[Kind, pem.Block]:
    for kind in (*kinds, *LABELS):
        matching = [block for block in blocks if block.label.endswith(LABELS[kind])]
        if matching and kind not in kinds:
            foreign.refuse_by_label(matching[0].label)
            raise _wrong_kind(kind, kinds[0])
        # A chain of certificates starts with its subject's own.
        if kind != "certificate" and (count := len(set(matching))) > 1:
            raise KeyFileError(f"the file holds {count} keys; give each a file of its own")
        if matching:
            return kind, matching[0]
    foreign.refuse_by_label(blocks[0].label)
    raise KeyFileError(f"this is a {blocks[0].label}, not a key")


def _wrong_kind(given: Kind, wanted: Kind) -> KeyFileError:
    noun = given if given == "certificate" else f"{given} key"
    return KeyFileError(f"this is a {noun}, where a {wanted} key is needed")
