"""The package as a library: threads, other processes, and callers' mistakes."""

import copy
import inspect
import io
import pickle
import subprocess
import sys

import pytest

import cruet
from sw_host.tests.keys import pair_for
from sw_host.tests.links import TINY

FIRST_USE = """
import sys, threading, cruet
from concurrent.futures import ThreadPoolExecutor

def work(number):
    barrier.wait()
    device = cruet.open_device("cpu")
    pair = device.keygen(["mayo-r3-1", "uov-r3-q256n28m12-pkc"][number % 2])
    secret = cruet.decode_secret_key(cruet.encode_key(pair.secret))
    return device.verify(pair.public, b"", device.sign(secret, b""))

sys.setswitchinterval(1e-5)
barrier = threading.Barrier(8)
assert all(ThreadPoolExecutor(8).map(work, range(8)))
"""


def test_first_use_from_many_threads():
    subprocess.run([sys.executable, "-c", FIRST_USE], check=True)


@pytest.mark.parametrize("alg", ["mayo-r3-1", TINY])
def test_keys_can_be_pickled_for_another_process(cpu, alg):
    pair = pair_for(alg)
    assert copy.deepcopy(pair) == pair
    script = (
        "import pickle, sys, cruet; pair, slot = pickle.load(sys.stdin.buffer)\n"
        "sys.stdout.buffer.write(cruet.open_device('cpu').sign(pair.secret, b'hello'))"
    )
    slot = cruet.Slot(0, pair.public.algorithm, pair.public.fingerprint)
    signature = subprocess.check_output(
        [sys.executable, "-c", script], input=pickle.dumps((pair, slot))
    )
    assert cpu.verify(pair.public, b"hello", signature)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("message", lambda device, pair: device.sign(pair.secret, "text")),
        ("message", lambda device, pair: device.sign(pair.secret, io.StringIO())),
        ("message", lambda device, pair: device.verify(pair.public, None, b"")),
        ("key", lambda device, pair: device.sign(pair.public, b"")),
        ("key", lambda device, pair: device.sign(pair, b"")),
        ("key", lambda device, pair: device.verify(pair.secret, b"", b"")),
        ("key", lambda device, pair: device.load_slot("k.key")),
        ("signature", lambda device, pair: device.verify(pair.public, b"", 464)),
        ("public", lambda device, pair: device.sign(pair.secret, b"", public=pair.public.data)),
        ("seed", lambda device, pair: device.keygen(seed="0" * 32)),
        ("alg", lambda device, pair: device.keygen(b"mayo-r3-1")),
        ("number", lambda device, pair: device.erase_slot("0")),
        ("runs", lambda device, pair: cruet.bench(device, runs=1.5)),
        ("name", lambda device, pair: cruet.open_device(1)),
        ("timeout", lambda device, pair: cruet.open_device("cpu", timeout="1")),
        ("name", lambda device, pair: cruet.find_algorithm(1)),
        ("data", lambda device, pair: cruet.decode_public_key("-----BEGIN")),
        ("data", lambda device, pair: cruet.SecretKey(pair.secret.algorithm, "0" * 24)),
        ("source", lambda device, pair: cruet.read_public_key(b"k.pub")),
        ("key", lambda device, pair: cruet.encode_key(pair)),
        ("keys", lambda device, pair: cruet.write_keys(pair.secret, "/nowhere/k")),
        ("force", lambda device, pair: cruet.write_keys(pair, "/nowhere/k", force="no")),
    ],
)
@pytest.mark.parametrize("device_name", ["cpu", "rtl"])  # which is never started
def test_an_argument_of_the_wrong_type_is_named(device_name, name, call):
    with cruet.open_device(device_name) as device, pytest.raises(TypeError, match=f"^{name} must"):
        call(device, pair_for("mayo-r3-1"))


def test_every_method_of_a_device_checks_its_arguments():
    methods = inspect.getmembers(cruet.Device, inspect.isfunction)
    unchecked = [name for name, each in methods if inspect.unwrap(each) is each and name[0] != "_"]
    assert unchecked == []


def test_any_buffer_and_any_name_will_do(cpu):
    pair = pair_for("mayo-r3-1")
    secret = cruet.SecretKey("MAYO-R3-1", bytearray(pair.secret.data))
    public = cruet.decode_public_key(memoryview(cruet.encode_key(pair.public)))
    signature = cpu.sign(secret, io.BytesIO(b"hello"), public=public, check=1)
    assert cpu.verify(public, bytearray(b"hello"), memoryview(signature))


def test_names_and_modules_are_there_after_a_plain_import():
    script = "import cruet; cruet.errors.UsageError; from cruet import *; open_device, SecretKey"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert "open_device" in dir(cruet)
    assert not hasattr(cruet, "nonsense")
