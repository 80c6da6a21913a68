"""Devices that hold a secret, and raw requests for their sealed keys."""

from contextlib import closing, contextmanager

from cruet import find_algorithm
from cruet.link import protocol
from cruet.link.protocol import Command, Item, Operation, StartFlag, Status, TouchState
from cruet.sealed.key import Terms
from cruet.sim import start_simulator
from cruet.sim.panel import Event, Simulator
from sw_host.tests import firmware
from sw_host.tests.hostile import RawHost
from sw_host.tests.links import TINY
from sw_host.tests.sealed.samples import SECRET

PIN = "1234"


@contextmanager
def board(kind, secret=SECRET, build=None):
    """`sim`, or else `rtl` or the `mock` core with a clock on which waiting takes no time."""
    if kind == "mock":
        simulator = Simulator([firmware.mock_device()], secret)
    else:
        simulator = start_simulator(kind, build, secret=secret)
    with closing(simulator):
        simulator.send(Event.STOP_CLOCK)
        yield simulator


def skip(simulator, seconds):
    simulator.send(*[Event.SKIP_SECOND] * seconds)


def terms(pin=None, touch=False, alg=TINY):
    return Terms.choose(find_algorithm(alg), pin, touch).encode()


def opening(key):
    """The payload of SEAL_OPEN."""
    return key.terms.encode() + key.tag + key.sealed_seed.ljust(64, b"\0")


class SealingHost(RawHost):
    def wait_for_pin(self):
        """Returns how many milliseconds were left after the first look."""
        left = []
        while not left or left[-1]:
            status, reply = self.request(Command.PIN_WAIT)
            assert status == Status.OK
            left.append(protocol.PinWait.unpack(reply).milliseconds)
        return left[0]

    def in_turn(self, command, payload):
        if payload[1] & 1:
            self.wait_for_pin()
        return self.request(command, payload)

    def open(self, key):
        return self.in_turn(Command.SEAL_OPEN, opening(key))[0]

    def load(self, operation=Operation.LOAD_SECRET):
        return self.operate(operation, flags=StartFlag.FROM_SEALED)

    def sign(self, operation=Operation.SIGN, **start):
        inputs = {Item.RANDOM: bytes(16), Item.MESSAGE: b"m", Item.DIGEST: bytes(201)}
        return self.operate(operation, inputs, **start)

    def sees_press(self, looks=4):
        replies = [self.request(Command.TOUCH) for _ in range(looks)]
        return replies[-1] == (Status.OK, bytes([TouchState.PRESSED]))
