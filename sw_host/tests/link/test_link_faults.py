"""Operations on the RTL over a link that garbles, drops, repeats, reorders and cuts frames."""

import itertools
import random
from collections import Counter
from contextlib import closing, suppress

import pytest

import cruet
from cruet.link import link
from cruet.link.frames import MAGIC, Frame, take_frame
from cruet.link.ports import ProcessPort
from cruet.link.protocol import Command, Status
from cruet.sim import start_simulator
from sw_host.tests import firmware
from sw_host.tests.links import TINY, connect

STRANGER = 0x5EED
FAULTS = [
    *("bit flipped", "bytes lost", "bytes inserted", "false start", "cut", "lost", "repeated"),
    *("old frame", "overtaken"),
]


class FaultyPort:
    """Spoils both directions, and keeps a clock of its own so that no test time is spent waiting.

    After each write it sends a frame from a stranger, and reads up to the refusal that answers it.
    It then knows that it has everything that the device is going to say.
    """

    patience = 0.5

    def __init__(self, port, seed):
        self._port = port
        self._random = random.Random(seed)
        self._arrived = bytearray()
        self._held_back = {"out": b"", "in": b""}
        self._delayed = {"out": b"", "in": b""}
        self.now = 0.0
        self.fault_rate = 0.0
        self.faults = Counter()
        self._unplugged_until = 0.0

    def monotonic(self):
        return self.now

    def write(self, data):
        if self.now < self._unplugged_until:
            return
        if self._random.random() < self.fault_rate / 30:
            self.faults["unplugged"] += 1
            self._unplugged_until = self.now + self._random.uniform(1, 30)
        if self._random.random() < self.fault_rate / 30:
            self.faults["interrupted"] += 1
            self._exchange(data[: self._random.randrange(len(data))])
            raise KeyboardInterrupt
        self._arrived += self._spoil("in", self._exchange(self._spoil("out", data)))

    def read(self, timeout):
        data, self._arrived = bytes(self._arrived), bytearray()
        self.now += 0.001 if data else timeout
        return data

    def close(self):
        pass

    def mend(self):
        self.fault_rate = self._unplugged_until = 0

    def _exchange(self, data):
        self._port.write(data + bytes(2100) + Frame(Command.INFO, 0, STRANGER).encode())
        refusal = Frame(Status.NO_SESSION, 0, STRANGER).encode()
        answer = b""
        while not answer.endswith(refusal):
            piece = self._port.read(120)
            assert piece, "the device hangs"
            answer += piece
        return answer.removesuffix(refusal)

    def _spoil(self, direction, data):
        if not data:
            return data
        late, self._delayed[direction] = self._delayed[direction], b""
        if not (kind := self._choose_fault(direction)):
            return data + late
        self.faults[kind] += 1
        spoiled = self._with_fault(kind, direction, data)
        self._held_back[direction] = data
        return spoiled + late

    def _choose_fault(self, direction):
        return self._random.choice(FAULTS) if self._random.random() < self.fault_rate else None

    def _with_fault(self, kind, direction, data):
        if kind == "overtaken":
            self._delayed[direction] = data
            return b""
        at = self._random.randrange(len(data))
        noise = self._random.randbytes(self._random.randrange(1, 40))
        flipped = bytes([data[at] ^ 1 << self._random.randrange(8)])
        return {
            "bit flipped": data[:at] + flipped + data[at + 1 :],
            "bytes lost": data[:at] + data[at + len(noise) :],
            "bytes inserted": data[:at] + noise + data[at:],
            "false start": MAGIC + noise + data,
            "cut": data[:at],
            "lost": b"",
            "repeated": data + data,
            "old frame": self._held_back[direction] + data,
        }[kind]


class OneFault(FaultyPort):
    """Spoils the frame that `plan` names by its kind of fault, its direction and its number."""

    plan = (None, None, None)

    def __init__(self, port):
        super().__init__(port, seed=0)
        self.passed = Counter()

    def _choose_fault(self, direction):
        self.passed[direction] += 1
        return self.plan[0] if self.plan[1:] == (direction, self.passed[direction]) else None


@pytest.mark.parametrize("operations", [150, pytest.param(1000, marks=pytest.mark.slow)])
def test_every_operation_ends_in_the_right_result_or_a_link_error(cpu, monkeypatch, operations):
    choose = random.Random(9)
    with closing(start_simulator("rtl", None)) as simulator:
        port = FaultyPort(simulator, seed=9)
        monkeypatch.setattr(link, "time", port)
        device = connect(port, timeout=10)
        stored = cpu.keygen(TINY, seed=bytes(32))
        slot = device.load_slot(stored.secret)
        endings = Counter()

        def sign_and_verify(message):
            return cpu.verify(stored.public, message, device.sign(slot, message, hash_on="host"))

        for _ in range(operations):
            seed, salt = choose.randbytes(32), choose.randbytes(16)
            message = choose.randbytes(choose.choice([0, 33, 33, 500, 2040, 4085]))
            signature = cpu.sign(stored.secret, message, random=salt)
            spoiled = bytes([signature[0] ^ 1]) + signature[1:]
            call, arguments, keywords, expected = choose.choice(
                [
                    (device.keygen, [TINY], {"seed": seed}, cpu.keygen(TINY, seed=seed)),
                    (device.sign, [slot, message], {"random": salt}, signature),
                    (device.sign, [slot, message], {"random": salt, "check": True}, signature),
                    (sign_and_verify, [message], {}, True),
                    (device.verify, [stored.public, message, signature], {}, True),
                    (device.verify, [stored.public, message, spoiled], {}, False),
                ]
            )
            port.fault_rate = choose.choice([0.05, 0.2, 0.5])
            try:
                assert call(*arguments, **keywords) == expected
                endings["right"] += 1
            except (cruet.LinkError, KeyboardInterrupt):
                endings["error"] += 1
                port.mend()
                assert device.slots() == [slot]
    print(dict(endings), dict(port.faults))
    assert endings["right"] > 0.7 * operations
    assert endings["error"] > 0.01 * operations
    assert len(port.faults) == len(FAULTS) + 2


def test_a_batch_loses_no_signature_and_repeats_none(cpu, monkeypatch):
    """After a link error the host goes on from the first message that has no result."""
    pair, salt = cpu.keygen(TINY, seed=bytes(32)), bytes(16)
    messages = [number.to_bytes(2, "big") * 60 for number in range(1200)]
    with closing(start_simulator("rtl", None)) as simulator:
        port = FaultyPort(simulator, seed=4)
        monkeypatch.setattr(link, "time", port)
        device = connect(port, timeout=10)
        slot, signatures = device.load_slot(pair.secret), []
        while len(signatures) < len(messages):
            port.mend()
            port.fault_rate = 0.3
            with suppress(cruet.LinkError, KeyboardInterrupt):
                for result in device.sign_many(slot, messages[len(signatures) :], random=salt):
                    signatures.append(result.signature)
    assert signatures == [cpu.sign(pair.secret, each, random=salt) for each in messages]
    assert len(port.faults) >= 8


@pytest.mark.parametrize("direction", ["out", "in"])
@pytest.mark.parametrize("kind", ["lost", "bit flipped", "repeated", "overtaken"])
def test_a_fault_at_any_place_in_a_window_changes_no_result(cpu, monkeypatch, kind, direction):
    """The core pauses in the middle of the message, so some of what is sent ahead is refused."""
    key, salt = cpu.keygen(TINY, seed=bytes(32)).secret, bytes(16)
    message = b"slow" + random.Random(0).randbytes(4080)
    with closing(ProcessPort([firmware.mock_device()])) as process:
        port = OneFault(process)
        monkeypatch.setattr(link, "time", port)
        device = connect(port, timeout=10)
        device.keep_warm = False
        places = each_place(
            port, kind, direction, lambda: device.sign(key, message, random=salt, hash_on="device")
        )
        assert set(places) == {cpu.sign(key, message, random=salt)}


@pytest.mark.parametrize("direction", ["out", "in"])
def test_a_key_survives_a_fault_at_any_place_on_its_way_out_and_in(cpu, monkeypatch, direction):
    alg = TINY.replace("pkc-skc", "classic")
    pair = cpu.keygen(alg, seed=bytes(32))
    signature = cpu.sign(pair.secret, b"m")
    with closing(start_simulator("rtl", None)) as simulator:
        port = OneFault(simulator)
        monkeypatch.setattr(link, "time", port)
        device = connect(port, timeout=10)
        device.keep_warm = False

        def there_and_back():
            made = device.keygen(alg, seed=bytes(32))
            return made == pair and device.verify(made.public, b"m", signature)

        for kind in ("lost", "overtaken"):
            assert set(each_place(port, kind, direction, there_and_back)) == {True}


def each_place(port, kind, direction, work):
    """The results of `work`, with the fault on its first frame, on its second, and so on."""
    for number in itertools.count(1):
        port.plan = (kind, direction, number)
        port.passed.clear()
        port.faults.clear()
        yield work()
        if not port.faults:
            assert number > 10
            return


def test_a_device_cut_off_in_mid_frame_answers_the_next_program():
    with closing(start_simulator("rtl", None)) as simulator:
        simulator.write(Frame(Command.DATA, 0, 0, bytes(2048)).encode()[:12])
        simulator.patience = 0.1
        assert connect(simulator).info()["build"] == "z7020"


@pytest.mark.parametrize("piece", [1, 7, 5000])
def test_the_host_finds_frames_among_debris(piece):
    choose = random.Random(piece)
    frames = [Frame(0x80, i, 7, choose.randbytes(choose.randrange(2049))) for i in range(10)]
    stream = b"".join(each.encode()[: choose.randrange(16)] + each.encode() for each in frames)
    buffer, found = bytearray(), []
    for start in range(0, len(stream), piece):
        buffer += stream[start : start + piece]
        while frame := take_frame(buffer):
            found.append(frame)
    assert found == frames
