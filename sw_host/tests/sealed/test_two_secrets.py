"""Two devices that differ only in their secret get the same requests from a hostile host.

All that they answer must agree, cycle counts included, but for the secret's id, what they seal, and
the signatures, attempts and public key of a seed that they made themselves.
"""

import random
import struct
from contextlib import closing

import pytest

from cruet.hdl.builds import find_build
from cruet.link import constants
from cruet.link.protocol import Command, CoreError, Item, Operation, StartFlag, Status
from cruet.sim import verilate
from cruet.sim.panel import Simulator
from sw_host.tests.device.test_two_devices import SECRET_SLOT, SIGNING, SLOT_INSTANCES, USING, Twins
from sw_host.tests.hostile import random_inputs, random_words
from sw_host.tests.sealed.boards import SealingHost, board, terms
from sw_host.tests.sealed.samples import OTHER_SECRET, SECRET

SECRETS = (SECRET, OTHER_SECRET)


class SealingTwins(Twins):
    """A key that each device makes from the same random bytes takes the place of the slot's."""

    def __init__(self, ports, words, choose):
        super().__init__(ports, words, choose)
        self.request(Command.SLOT_ERASE, bytes([SECRET_SLOT]))
        self.terms = self.terms_for(words)
        self.sealed = self.seal(Command.SEAL_NEW, self.terms + choose.randbytes(32))

    def terms_for(self, words, policy=0):
        length = min(len(random_inputs(random.Random(1), words)[Item.SEED]), 64)
        header = struct.pack("<4B128H", 1, policy, length, 0, *words)
        return header + (b"a PIN" * (policy & 1)).ljust(64, b"\0")

    def request(self, command, payload=b""):
        if command != Command.INFO or payload:
            return super().request(command, payload)
        first, second = (
            host.request(command)[1].replace(bytes.fromhex(secret.id), b"")
            for host, secret in zip(self.hosts, SECRETS, strict=True)
        )
        assert first == second
        return Status.OK, first

    def seal(self, command, payload):
        (status, first), (other_status, second) = (h.request(command, payload) for h in self.hosts)
        assert (status, len(first)) == (other_status, len(second))
        assert status != Status.FAULT
        assert not first or first[:32] != second[:32]
        padding = constants.TAG_BYTES + payload[2]
        assert not any(first[padding:] + second[padding:])
        self.seen[command, status] += 1
        return first, second

    def try_the_slot(self):
        for host, sealed in zip(self.hosts, self.sealed, strict=True):
            assert host.request(Command.SEAL_OPEN, self.terms + sealed) == (Status.OK, b"")
        operation = self.choose.choice([Operation.LOAD_SECRET] * 3 + [Operation.KEYGEN])
        self.operate(operation, flags=StartFlag.FROM_SEALED, slot=SECRET_SLOT)
        if operation == Operation.KEYGEN:
            self.keys_used(Operation.EXPORT)
        self.keys_used(self.choose.choice(SIGNING), *self.choose.choices(USING, k=2))

    def try_a_forged_seal(self):
        """Each device's own sealed key, under words or a policy of the host's choosing."""
        words = self.choose.choice([self.slot_words, random_words(self.choose)])
        forged = bytearray(self.terms_for(words, self.choose.randrange(1, 4)))
        forged[2] = self.terms[2]
        self.request(Command.PIN_WAIT)
        first, second = (
            host.request(Command.SEAL_OPEN, bytes(forged) + sealed)
            for host, sealed in zip(self.hosts, self.sealed, strict=True)
        )
        assert first == second
        assert first[0] in (Status.WRONG_SEAL, Status.TOO_SOON)
        self.keys_used(*self.choose.choices(USING, k=2))

    def try_sealing_a_seed_of_its_own(self):
        """Nothing that this key does may show the secret, not even its signatures."""
        words = random_words(self.choose)
        request, inputs = self.terms_for(words), random_inputs(self.choose, words)
        self.seal(Command.SEAL, request + self.choose.randbytes(request[2]).ljust(64, b"\0"))
        self.secret_is_loaded, self.words = False, words
        first, second = (
            host.operate(Operation.LOAD_SECRET, inputs, flags=StartFlag.FROM_SEALED)
            for host in self.hosts
        )
        assert first.replies == second.replies
        self.keys_used(*SIGNING, self.choose.choice(USING))


@pytest.mark.parametrize("scheme", SLOT_INSTANCES)
@pytest.mark.parametrize("rounds", [12, pytest.param(300, marks=pytest.mark.slow)])
def test_no_reply_depends_on_the_device_secret(scheme, rounds):
    with board("rtl", SECRETS[0]) as one, board("rtl", SECRETS[1]) as two:
        choose = random.Random(f"{scheme} {rounds}")
        twins = SealingTwins([one, two], SLOT_INSTANCES[scheme](), choose)
        twins.play(rounds)
        twins.try_a_forged_seal()
        twins.try_sealing_a_seed_of_its_own()
        twins.request(Command.INFO)
    assert sum(twins.seen[each, True, CoreError.NONE] for each in SIGNING) > 0
    assert twins.seen[Command.SEAL, Status.OK] > 0


def test_the_risc_v_takes_as_long_under_any_secret_and_for_any_wrong_tag(tmp_path):
    """All the cycles that a request takes, on the whole SoC."""

    def cycles(secret, wrong_byte):
        timing = tmp_path / "cycles"
        command = [verilate.soc_simulator(find_build()), f"+timing={timing}"]
        with closing(Simulator(command, secret)) as simulator:
            host = SealingHost(simulator)
            sealed = bytearray(host.request(Command.SEAL_NEW, terms() + bytes(32))[1])
            making = int(timing.read_text())
            sealed[wrong_byte] ^= 1
            assert host.request(Command.SEAL_OPEN, terms() + sealed)[0] == Status.WRONG_SEAL
            return making, int(timing.read_text())

    assert cycles(SECRET, 0) == cycles(OTHER_SECRET, 40)
