"""A host that sends whatever it likes: raw requests, and parameter words of its own choosing."""

from collections import defaultdict
from dataclasses import dataclass, field

from cruet.hdl.registers import register_map
from cruet.link import constants, protocol
from cruet.link.link import Link
from cruet.link.protocol import Command, Item, RecordKind, Status, StepState

WORD = {name: each.value for name, each in register_map().parameters.items()}
_PIECE = 2040


@dataclass
class Transcript:
    """Every reply to one operation."""

    replies: list = field(default_factory=list)
    items: dict = field(default_factory=lambda: defaultdict(bytes))

    @property
    def status(self):
        return self.replies[-1][0]

    @property
    def error(self):
        return self.fields.error if self.fields else None

    @property
    def fields(self):
        """Those of the core's STATUS, or None if the operation did not reach its end."""
        if RecordKind.RESULT not in self.items:
            return None
        status = protocol.Result.unpack(self.items[RecordKind.RESULT]).status
        return protocol.CoreStatus.of(status)


class RawHost:
    def __init__(self, port):
        self.link = Link(port, "test", 300)
        self.link.connect()
        self.request = self.link.request

    def store(self, slot, words, seed, label=b""):
        fields = {"seed_bytes": len(seed), "seed": seed, "label": label}
        request = protocol.SlotStore(slot=slot, instance=protocol.Instance(words), **fields).pack()
        return self.request(Command.SLOT_STORE, request)[0]

    def operate(self, operation, inputs=None, words=None, steps=10**6, **start):
        """Run an operation, or walk away from it after `steps` requests."""
        request = protocol.Start(operation=operation, **start).pack()
        request += protocol.Instance(words=words).pack() if words else b""
        transcript, command, unsent = Transcript(), Command.START, b""
        for _ in range(steps):
            status, reply = self.request(command, request)
            transcript.replies.append((status, reply))
            if status != Status.OK:
                break
            step = protocol.Step.unpack(reply)
            _collect(reply[protocol.Step.SIZE :], transcript.items)
            if step.state == StepState.DONE:
                break
            fresh = step.state == StepState.WANTS_ITEM
            unsent = (inputs or {}).get(step.item, b"") if fresh else unsent[step.consumed :]
            command, request = Command.POLL, b""
            if step.state != StepState.BUSY:
                header = protocol.Data(item=step.item, flags=len(unsent) <= _PIECE).pack()
                command, request = Command.DATA, header + unsent[:_PIECE]
        return transcript


def _collect(records, items):
    while records:
        record = protocol.Record.unpack(records)
        end = protocol.Record.SIZE + record.length
        items[record.kind] += records[end - record.length : end]
        records = records[end:]


def batch(operation, entries, reserved=0, hashed=False):
    """A BATCH request. Each entry is its fixed bytes and its message."""
    fields = {"operation": operation, "reserved": reserved, "fixed_bytes": len(entries[0][0])}
    return protocol.Batch(**fields).pack() + b"".join(
        (len(message) | hashed << 15).to_bytes(2, "little") + fixed + message
        for fixed, message in entries
    )


def words_of(**values):
    words = [0] * constants.INSTANCE_WORDS
    for name, value in values.items():
        words[WORD[name]] = value
    return words


def mayo_words(n, m, o, k, version=2, pairs=None):
    """A MAYO set in no table, with f(z) = z^m + z + 2, which need not be irreducible."""
    words = words_of(
        SCHEME=1, VERSION=version, FIELD_BITS=4, N=n, M=m, O=o, K=k, PUBLIC_COMPACT=1,
        SECRET_COMPACT=1, AES_ROUNDS=10, SEED_BYTES=24, SALT_BYTES=24, DIGEST_BYTES=32,
        POLY_LOW=0x12,
    )  # fmt: skip
    pairs = pairs or [i | j << 4 for i in range(k) for j in range(i, k)]
    words[WORD["PAIRS"] : WORD["PAIRS"] + len(pairs)] = pairs
    return words


def random_words(choose):
    """A small instance of either scheme. Half the time, some of its words are then spoiled."""
    if choose.random() < 0.6:
        k, o = choose.randrange(3, 6), choose.randrange(6, 9)
        words = mayo_words(o + 2 * choose.randrange(16, 24), 16, o, k, choose.randrange(1, 4))
        for _ in range(choose.choice([0, 1, 3])):
            words[WORD["PAIRS"] + choose.randrange(k)] = choose.randrange(256)
    else:
        m = choose.choice([16, 20])
        words = words_of(
            VERSION=choose.randrange(1, 4), FIELD_BITS=choose.choice([4, 8]),
            N=m + 2 * choose.randrange(12, 18), M=m, O=m, K=1,
            PUBLIC_COMPACT=choose.randrange(2), SECRET_COMPACT=choose.randrange(2),
            AES_ROUNDS=10, SEED_BYTES=32, SALT_BYTES=16,
        )  # fmt: skip
    for _ in range(choose.choice([0, 0, 0, 1, 2])):
        at = choose.randrange(choose.choice([16, len(words)]))
        spoiled = [0, words[at] + 1, words[at] - 1, words[at] | 0x100, choose.randrange(2**16)]
        words[at] = choose.choice(spoiled) % 2**16
    return words


def random_inputs(choose, words):
    """Arbitrary bytes for every item, of the lengths that these words imply."""
    size = {name: min(words[index], 200) for name, index in WORD.items()}
    n, m, o, seed = size["N"], size["M"], size["O"], size["SEED_BYTES"]
    v = max(n - o, 0)

    def packed(elements):
        return min((elements * size["FIELD_BITS"] + 7) // 8, 40_000)

    p1_and_p2 = packed(m * (v * (v + 1) // 2 + v * o))
    drawn = seed + 16 * (size["VERSION"] == 1 and not size["SCHEME"])
    lengths = {
        Item.SEED: drawn,
        Item.SECRET_KEY: drawn if size["SECRET_COMPACT"] else seed + packed(v * o) + p1_and_p2,
        Item.PUBLIC_KEY: (16 if size["PUBLIC_COMPACT"] else p1_and_p2)
        + packed(m * o * (o + 1) // 2),
        Item.RANDOM: size["SALT_BYTES"],
        Item.MESSAGE: choose.randrange(300),
        Item.DIGEST: size["DIGEST_BYTES"] if size["SCHEME"] else 201,
        Item.SIGNATURE: packed(size["K"] * n) + size["SALT_BYTES"],
    }
    if choose.random() < 0.1:
        lengths[choose.choice(list(lengths))] = choose.randrange(100)
    return {item: choose.randbytes(length) for item, length in lengths.items()}
