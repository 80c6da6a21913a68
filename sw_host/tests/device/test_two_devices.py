"""Two devices that differ only in a slot's seed get the same requests from a hostile host.

All that they answer must agree, cycle counts included, but for that slot's own signatures, attempts
and public key.
"""

import itertools
import random
from collections import Counter
from contextlib import closing

import pytest

from cruet import find_algorithm
from cruet.device.coprocessor import batches
from cruet.hdl.parameters import parameter_words
from cruet.link import protocol
from cruet.link.protocol import Command, CoreError, DataFlag, Item, Operation, StartFlag, Status
from cruet.sim import start_simulator
from cruet.sim.panel import Event
from sw_host.tests.hostile import RawHost, batch, mayo_words, random_inputs, random_words

SECRET_SLOT = 0
SLOT_INSTANCES = {
    "uov": lambda: parameter_words(find_algorithm("uov-r3-q16n72m28-pkc-skc")),
    "mayo": lambda: mayo_words(56, 40, 8, 6),
}
BRINGING = [Operation.KEYGEN, Operation.LOAD_SECRET, Operation.LOAD_PUBLIC]
SIGNING = [Operation.SIGN, Operation.SIGN_HASHED]
USING = [each for each in Operation if each not in (Operation.ZEROIZE, *BRINGING)]


class Twins:
    """Each `try_` method makes one move on both devices, and compares what comes back."""

    def __init__(self, ports, slot_words, choose):
        for port in ports:
            port.send(Event.STOP_CLOCK)  # the wait for a PIN is in some replies
        self.hosts = [RawHost(port) for port in ports]
        self.choose = choose
        self.slot_words = self.words = slot_words
        self.secret_is_loaded = False
        self.seen = Counter()
        self.bringing = itertools.cycle(BRINGING)
        length = len(random_inputs(random.Random(1), slot_words)[Item.SEED])
        for host in self.hosts:
            assert host.store(SECRET_SLOT, slot_words, choose.randbytes(length)) == Status.OK

    def request(self, command, payload=b""):
        first, second = (host.request(command, payload) for host in self.hosts)
        assert first == second, command
        assert first[0] != Status.FAULT
        return first

    def operate(self, operation, words=None, **options):
        inputs = random_inputs(self.choose, words or self.words)
        first, second = (host.operate(operation, inputs, words, **options) for host in self.hosts)
        if operation in BRINGING and first.replies[0][0] == Status.OK:
            self.secret_is_loaded = not words and options["slot"] == SECRET_SLOT
            self.words = words or self.slot_words
        assert (first.status, first.error) == (second.status, second.error), operation
        assert first.status != Status.FAULT
        if self.secret_is_loaded and operation in (Operation.KEYGEN, Operation.EXPORT):
            first.items[Item.PUBLIC_KEY] = second.items[Item.PUBLIC_KEY] = b""
            assert first.items == second.items
        elif self.secret_is_loaded and operation in SIGNING:
            first.items[Item.SIGNATURE] = second.items[Item.SIGNATURE] = b""
            assert first.items == second.items or _attempts(first) != _attempts(second)
        else:
            assert first.replies == second.replies, (operation, self.words)
        self.seen[operation, self.secret_is_loaded, first.error] += 1
        return first

    def try_the_slot(self):
        operation = self.choose.choice([Operation.LOAD_SECRET] * 3 + [Operation.KEYGEN])
        self.operate(operation, flags=StartFlag.FROM_SLOT, slot=SECRET_SLOT)
        if operation == Operation.KEYGEN:
            self.keys_used(Operation.EXPORT)
        self.keys_used(self.choose.choice(SIGNING), *self.choose.choices(USING, k=2))

    def try_a_key_of_its_own(self):
        operation = next(self.bringing)
        self.operate(operation, random_words(self.choose))
        fitting = {Operation.KEYGEN: [Operation.EXPORT, Operation.SIGN]}
        fitting |= {Operation.LOAD_SECRET: SIGNING, Operation.LOAD_PUBLIC: [Operation.VERIFY]}
        self.keys_used(*fitting[operation], *self.choose.choices(USING, k=2))

    def try_walking_away(self):
        self.operate(self.choose.choice(USING), steps=self.choose.randrange(1, 3))
        self.operate(Operation.LOAD_PUBLIC, random_words(self.choose), steps=1)
        for host in self.hosts:
            host.link.connect()

    def try_sending_ahead(self):
        """The message never ends, so no reply has a signature."""
        operation = Operation.SIGN if self.secret_is_loaded else Operation.VERIFY
        other = Item.RANDOM if self.secret_is_loaded else Item.SIGNATURE
        whole = random_inputs(self.choose, self.words)[other]
        requests = [
            (Command.DATA, protocol.Data(item=other, flags=DataFlag.LAST).pack() + whole),
            (Command.DATA, protocol.Data(item=Item.MESSAGE).pack()),
        ]
        for _ in range(8):
            flags = self.choose.choice([0, DataFlag.FOLLOWS, DataFlag.FOLLOWS])
            piece = self.choose.randbytes(self.choose.choice([0, 3, 8, 400, 1200]))
            data = Command.DATA, protocol.Data(item=Item.MESSAGE, flags=flags).pack() + piece
            requests.append(self.choose.choice([data] * 4 + [(Command.POLL, b"")]))
        self.request(Command.START, protocol.Start(operation=operation).pack())
        replies = []
        for host in self.hosts:
            tickets = [host.link.send_ahead(*request) for request in requests]
            replies.append([host.link.receive(ticket) for ticket in tickets])
            host.link.connect()
        assert replies[0] == replies[1]
        statuses = [status for status, _ in replies[0]]
        assert Status.FAULT not in statuses
        self.seen["ahead", self.secret_is_loaded] += statuses[1:].count(Status.OK)

    def try_a_batch(self):
        operation = self.choose.choice([Operation.SIGN] * 3 + [Operation.VERIFY])
        hashed, signs = self.choose.random() < 0.5, operation == Operation.SIGN
        fixed = Item.RANDOM if signs else Item.SIGNATURE
        inputs = [random_inputs(self.choose, self.words) for _ in range(3)]
        entries = [
            (inputs[0][fixed], each[Item.DIGEST if hashed else Item.MESSAGE]) for each in inputs
        ]
        request = batch(operation, entries, hashed=hashed)[:2048]
        if not (self.secret_is_loaded and signs):
            self.request(Command.BATCH, request)
            return
        (status, one), (other_status, two) = (
            host.request(Command.BATCH, request) for host in self.hosts
        )
        assert status == other_status != Status.FAULT
        for (a, _), (b, _) in zip(batches.outcomes(one), batches.outcomes(two), strict=True):
            cycles = {(each.result.cycles, each.result.check_cycles) for each in (a, b)}
            assert len(cycles) == 1 or a.result.status != b.result.status

    def try_warming_up(self):
        self.keys_used(Operation.EXPAND)
        self.operate(self.choose.choice(SIGNING), flags=StartFlag.HOLD)
        self.operate(Operation.CHECK)
        self.try_a_batch()

    def try_resuming(self):
        for host in self.hosts:
            host.link.connect()
        self.request(
            Command.RESUME_PUBLIC, protocol.ResumePublic(protocol.Instance(self.words)).pack()
        )
        self.request(Command.RESUME_SLOT, bytes([self.choose.randrange(2)]))
        self.keys_used(*self.choose.choices(USING, k=2))

    def try_another_slot(self):
        words = random_words(self.choose)
        seed = random_inputs(self.choose, words)[Item.SEED][:64]
        assert len({host.store(1, words, seed) for host in self.hosts}) == 1
        self.request(Command.SLOT_LIST)

    def try_any_request(self):
        harmless = set(Command) - {Command.HELLO, Command.ZEROIZE, Command.SLOT_ERASE}
        payload = self.choose.randbytes(self.choose.choice([0, 0, 4, 40]))
        self.request(self.choose.choice(sorted(harmless)), payload)

    def keys_used(self, *operations):
        for operation in operations:
            held = operation in SIGNING and self.choose.random() < 0.3
            self.operate(operation, flags=StartFlag.HOLD * held)

    def play(self, rounds):
        """Each round leaves the secret behind, then has another go at finding it."""
        moves = [getattr(self, name) for name in dir(self) if name.startswith("try_")]
        for _ in range(rounds):
            self.try_the_slot()
            self.choose.choice(moves)()
            self.try_a_key_of_its_own()
            self.choose.choice(moves)()


def _attempts(transcript):
    return transcript.fields.attempts if transcript.fields else None


@pytest.mark.parametrize("scheme", SLOT_INSTANCES)
@pytest.mark.parametrize("rounds", [16, pytest.param(300, marks=pytest.mark.slow)])
def test_no_reply_depends_on_a_slots_seed(scheme, rounds):
    with closing(start_simulator("rtl", None)) as one, closing(start_simulator("rtl", None)) as two:
        twins = Twins([one, two], SLOT_INSTANCES[scheme](), random.Random(f"{scheme} {rounds}"))
        twins.play(rounds)
        twins.operate(Operation.LOAD_SECRET, flags=StartFlag.FROM_SLOT, slot=SECRET_SLOT)
        twins.try_sending_ahead()
        assert twins.request(Command.SLOT_LIST)[1][0] == SECRET_SLOT
    assert twins.seen["ahead", True] > 0
    for with_secret in (True, False):
        assert twins.seen[Operation.SIGN, with_secret, CoreError.NONE] > 0
    assert twins.seen[Operation.VERIFY, False, CoreError.INVALID_SIGNATURE] > 0
