"""Threads, nested calls and forks get their own answers, on every kind of device."""

import gzip
import io
import os
import pickle
import queue
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

import cruet
from cruet import uio
from cruet.hdl.builds import find_build
from sim.emulators.zynq import machine
from sw_host.tests.agent import services
from sw_host.tests.keys import pair_for
from sw_host.tests.links import TINY

PATIENCE = services.PATIENCE
KINDS = ["cpu", "rtl", "sim", "serial", "socket", "agent", "uio"]


@pytest.fixture(scope="module", params=KINDS)
def device(request, tmp_path_factory):
    with ExitStack() as stack:
        name = request.param
        if name in ("serial", "socket"):
            name = stack.enter_context(services.board(*["--port", 0] * (name == "socket"))).address
        elif name == "agent":
            name = f"agent:{stack.enter_context(services.agent('rtl')).address}"
        elif name == "uio":
            folder = tmp_path_factory.mktemp("zynq")
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            patch.setattr(uio, "SYSTEM", machine.system(folder))
            fabric = stack.enter_context(machine.Fabric(find_build(), clock_mhz=95))
            machine.add_device(folder, "uio0", "cruet", fabric.bus)
        yield stack.enter_context(cruet.open_device(name, timeout=PATIENCE))


@pytest.fixture
def pair():
    return pair_for(TINY)


@pytest.fixture
def forgery(pair):
    return bytes(pair.public.algorithm.signature_bytes)


def in_child(work):
    """What `work` returns in a forked child, or the CruetError that it raises there."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            signal.alarm(PATIENCE)
            try:
                outcome = work()
            except cruet.CruetError as error:
                outcome = error
            os.write(writer, pickle.dumps(outcome))
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        outcome = pickle.load(pipe)
    os.waitpid(child, 0)
    return outcome


def is_refusal(outcome):
    causes = ("forked", "in use")
    return isinstance(outcome, cruet.LinkError) and any(each in str(outcome) for each in causes)


def test_a_childs_verdict_is_not_the_parents(device, cpu, pair, forgery):
    signature = cpu.sign(pair.secret, b"m")
    assert device.verify(pair.public, b"m", signature)

    def verify_and_close():
        with device:
            return device.verify(pair.public, b"m", signature)

    outcome = in_child(verify_and_close)
    assert outcome is True or is_refusal(outcome)
    assert not device.verify(pair.public, b"m", forgery)
    assert device.verify(pair.public, b"m", signature)


def test_a_childs_signature_is_not_the_parents(device, cpu, pair):
    key = cruet.SecretKey(TINY, pair.secret.data)  # so that the host cannot verify
    for _ in range(2):  # the second leaves it warm
        device.sign(key, b"before")
    outcome = in_child(lambda: device.sign(key, b"child"))
    assert is_refusal(outcome) or cpu.verify(pair.public, b"child", outcome)
    assert cpu.verify(pair.public, b"parent", device.sign(key, b"parent"))


def test_a_child_that_goes_on_with_a_batch(device, cpu, pair, forgery):
    signature, expected = cpu.sign(pair.secret, b"m"), [True, False, False] * 100
    signed = [(b"m", signature if valid else forgery) for valid in expected]
    verdicts = (each.valid for each in device.verify_many(pair.public, signed))
    assert next(verdicts)
    outcome = in_child(lambda: list(verdicts))
    assert outcome == expected[1:] or is_refusal(outcome)
    assert list(verdicts) == expected[1:]


def test_a_fork_while_a_message_is_being_fetched(device, cpu, pair, forgery):
    signature, parent = cpu.sign(pair.secret, b"m"), os.getpid()

    def signed():
        yield b"m", forgery
        if child := os.fork():
            assert os.waitpid(child, 0)[1] == 0
        yield b"m", forgery if child else signature

    right = False
    try:
        verdicts = [each.valid for each in device.verify_many(pair.public, signed())]
        right = verdicts == [False, os.getpid() != parent]
    except cruet.LinkError as error:
        right = os.getpid() != parent and is_refusal(error)
    finally:
        if os.getpid() != parent:
            os._exit(not right)
    assert right


def test_a_fork_while_another_thread_has_the_device(device, cpu, pair, forgery):
    inside, forked = threading.Event(), threading.Event()
    with following(device, lambda *_: (inside.set(), forked.wait())), ThreadPoolExecutor() as pool:
        signing = pool.submit(device.sign, pair.secret, b"m")
        assert inside.wait(PATIENCE)
        outcome = in_child(lambda: (forked.set(), device.verify(pair.public, b"", forgery))[1])
        forked.set()
        assert cpu.verify(pair.public, b"m", signing.result())
    assert outcome is False or is_refusal(outcome)


@contextmanager
def following(device, progress):
    before, device.progress = device.progress, progress
    try:
        yield
    finally:
        device.progress = before


@pytest.fixture
def _restless_threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(before)


@pytest.mark.usefixtures("_restless_threads")
def test_threads_take_turns(device, cpu, forgery):
    start = threading.Barrier(4, timeout=PATIENCE)

    def work(number):
        own = cpu.keygen(TINY)
        key = cruet.SecretKey(TINY, own.secret.data)
        messages = [b"%d %d" % (number, each) for each in range(3)]
        start.wait()
        for message, result in zip(messages, device.sign_many(key, messages), strict=True):
            assert cpu.verify(own.public, message, result.signature)
            assert device.verify(own.public, message, result.signature)
            assert not device.verify(own.public, message, forgery)
        assert device.keygen(TINY, seed=own.secret.data) == own

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


def test_a_generator_of_messages_may_use_the_device(device, pair, forgery):
    def signed():
        for number in range(6):
            message = bytes([number])
            yield message, forgery if number % 3 == 1 else device.sign(pair.secret, message)

    verdicts = [each.valid for each in device.verify_many(pair.public, signed())]
    assert verdicts == [True, False, True] * 2


def test_one_batch_may_feed_another(device, pair):
    messages = [bytes([number]) for number in range(6)]
    signatures = (each.signature for each in device.sign_many(pair.secret, messages))
    results = device.verify_many(pair.public, zip(messages, signatures, strict=True))
    assert [each.valid for each in results] == [True] * 6


def test_a_batch_may_wait_for_another_threads_work(device, pair):
    wanted, made = queue.Queue(), queue.Queue()

    def fetch(message):
        wanted.put(message)
        return message, made.get(timeout=PATIENCE)

    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: [made.put(device.sign(pair.secret, wanted.get())) for _ in range(3)])
        results = device.verify_many(pair.public, map(fetch, [b"a", b"b", b"c"]))
        assert [each.valid for each in results] == [True] * 3


class Calling(io.BytesIO):
    """A file that makes a call before each piece of it."""

    def __init__(self, data, call):
        super().__init__(data)
        self.call = call

    def read(self, size):
        self.call()
        return super().read(min(size, 1500))


@pytest.mark.parametrize("hash_on", ["auto", "device"])
@pytest.mark.parametrize("caller", ["file", "progress"])
def test_a_call_from_inside_an_operation(device, cpu, pair, forgery, hash_on, caller):
    """It is refused only while the core is busy, and the outer call goes on either way."""
    other, message, outcomes, inside = cpu.keygen(TINY), bytes(4000), set(), []

    def call(*_):
        if not inside:
            inside.append(True)
            assert device.info()
            try:
                outcomes.add(device.verify(other.public, b"", forgery))
            except cruet.UsageError as error:
                outcomes.add("in the middle" in str(error) and "refused")
            inside.clear()

    file = Calling(message, call if caller == "file" else lambda: None)
    with following(device, call if caller == "progress" else lambda *_: None):
        signature = device.sign(cruet.SecretKey(TINY, pair.secret.data), file, hash_on=hash_on)
    assert cpu.verify(pair.public, message, signature)
    assert {False} <= outcomes <= {False, "refused"}
    assert (caller, hash_on) != ("file", "auto") or outcomes == {False}


@pytest.mark.parametrize("hash_on", ["auto", "device"])
def test_a_message_that_raises_anything_stops_no_other(device, cpu, pair, hash_on):
    cut = gzip.open(io.BytesIO(gzip.compress(os.urandom(3000))[:-20]))  # noqa: SIM115
    with open(__file__, "rb") as closed:  # noqa: PTH123
        messages = [b"a", cut, b"b", closed, b"c"]
    results = list(device.sign_many(pair.secret, messages, hash_on=hash_on))
    assert [type(each.error) for each in results[1::2]] == [EOFError, ValueError]
    for message, result in zip(messages[::2], results[::2], strict=True):
        assert cpu.verify(pair.public, message, result.signature)


@pytest.mark.parametrize("last", ["text", None])
def test_a_failing_generator_loses_no_earlier_result(device, cpu, pair, last):
    def messages():
        yield from (b"a", b"b", b"c")
        yield last or 1 / 0

    results = device.sign_many(pair.secret, messages())
    for message in (b"a", b"b", b"c"):
        assert cpu.verify(pair.public, message, next(results).signature)
    with pytest.raises(TypeError if last else ZeroDivisionError):
        next(results)
