"""Many messages through one key, on the RTL and on the CPU."""

import itertools
import random
from pathlib import Path

import pytest

import cruet
from cruet.crypto.context import Context
from cruet.crypto.verifier import Verifier
from cruet.device.coprocessor import batches
from cruet.link import constants, protocol
from cruet.link.protocol import BatchWord
from sw_host.tests.links import TINY, connect


@pytest.mark.parametrize(
    ("length", "most_bytes"), [(32, 200), pytest.param(10_000, 380, marks=pytest.mark.slow)]
)
def test_what_a_thousand_files_cost(tap, cpu, length, most_bytes):
    pair, choose = cpu.keygen(), random.Random(length)
    messages = [choose.randbytes(length) for _ in range(1000)]
    with connect(tap) as device:
        results = list(device.sign_many(pair.secret, messages))
    size, requests = tap.cost()
    assert size <= most_bytes * 1000
    assert length > 32 or requests <= 100
    signed = zip(messages, (each.signature for each in results), strict=True)
    assert all(each.valid for each in cpu.verify_many(pair.public, signed))
    assert len({each.signature[-16:] for each in results}) == 1000
    assert max(each.report.cycles for each in results[2:] if each.report.attempts == 1) <= 2000


def test_requests_go_out_before_replies_are_read(tap, cpu):
    unanswered, read = [], tap.read
    device, key = connect(tap), cpu.keygen(TINY).secret
    device.sign(key, b"first")
    device.sign(key, b"second")
    tap.cost()
    tap.read = lambda timeout: unanswered.append(tap.requests) or read(timeout)
    list(device.sign_many(key, [b"m"] * 300))
    assert unanswered[0] == constants.BATCH_WINDOW


@pytest.mark.parametrize("alg", ["uov-r3-q16n48m20-pkc-skc", "uov-r3-q16n48m20-classic"])
def test_a_batch_reports_as_single_calls_do(rtl, cpu, alg):
    """Retries and changing lengths fill replies early, and long messages go in steps."""
    pair, choose, salt = cpu.keygen(alg, seed=bytes(32)), random.Random(1), bytes(16)
    lengths = [0, 5, 5, 5, 5, 5, 5, 5, 5, 300, 2008, 2011, 5000]
    messages = [choose.randbytes(choose.choice(lengths)) for _ in range(60)]
    messages += [choose.randbytes(5) for _ in range(200)]
    options = {"random": salt, "check": "skc" in alg}
    results = list(rtl.sign_many(pair.secret, messages, **options))
    for message, result in list(zip(messages, results, strict=True))[1:]:
        assert result.signature == rtl.sign(pair.secret, message, **options)
        for field in ("cycles", "attempts", "phases", "check_cycles", "cached"):
            assert getattr(result.report, field) == getattr(rtl.last_report, field)
        assert result.signature == cpu.sign(pair.secret, message, random=salt)


@pytest.mark.parametrize("name", ["cpu", "rtl"])
@pytest.mark.parametrize("hash_on", ["auto", "device"])
def test_a_message_that_cannot_be_read_stops_no_other(cpu, name, hash_on):
    class Fails:
        def __init__(self, after):
            self.left = after

        def read(self, _size):
            self.left -= 1
            if self.left < 0:
                raise OSError("bad sector")
            return bytes(3000)

    pair, messages = cpu.keygen(TINY), [b"a", b"b", Fails(0), b"c", Fails(2), b"d"]
    with cruet.open_device(name) as device:
        results = list(device.sign_many(pair.secret, messages, hash_on=hash_on))
        with pytest.raises(OSError, match="bad sector"):
            device.sign(pair.secret, Fails(1), hash_on=hash_on)
    for message, result in zip(messages, results, strict=True):
        if isinstance(message, Fails):
            assert (result.signature, str(result.error)) == (None, "bad sector")
        else:
            assert cpu.verify(pair.public, message, result.signature)


def test_another_key_may_be_used_between_two_results(rtl, cpu):
    first, second = cpu.keygen(TINY), cpu.keygen(TINY)
    without_public = cruet.SecretKey(first.secret.algorithm, first.secret.data)
    for number, result in enumerate(rtl.sign_many(without_public, [b"m"] * 400)):
        assert cpu.verify(first.public, b"m", result.signature)
        if number % 90 == 1:
            assert rtl.verify(second.public, b"", rtl.sign(second.secret, b""))


def test_a_batch_that_is_abandoned_leaves_the_device_usable(rtl, cpu):
    pair = cpu.keygen(TINY)
    results = rtl.sign_many(pair.secret, [b"m"] * 400)
    assert [bool(next(results).signature) for _ in range(3)] == [True] * 3
    assert rtl.verify(pair.public, b"", rtl.sign(pair.secret, b""))


def test_one_bad_file_does_not_stop_the_rest(run):
    run(f"keygen --out k --alg {TINY}")
    names = [f"file{number}" for number in range(60)]
    for name in names:
        Path(name).write_text(name * 40)
    Path("file7").unlink()
    Path("file9.sig").mkdir()
    signing = run("sign --key k.key --device rtl --json", *names)
    good = [name for name in names if name not in ("file7", "file9")]
    assert (signing.status, [each["file"] for each in signing.objects]) == (2, good)
    assert ["file7" in line for line in signing.err.splitlines()] == [True, False]

    Path("file20").write_text("changed")
    Path("file21.sig").write_text("short")
    verifying = run("verify --pub k.pub --device rtl --json", *names)
    invalid = [each["file"] for each in verifying.objects if not each["valid"]]
    assert (verifying.status, len(verifying.objects), invalid) == (2, 58, ["file20", "file21"])


def test_any_reply_is_read_or_refused():
    choose = random.Random(0)
    outcome = protocol.Outcome(signature_bytes=3).pack()
    reply = BatchWord.HAS_OUTCOME.to_bytes(2, "little") + outcome + b"one" + b"\7\0two"
    read = [(each.result.wait_cycles_low, data) for each, data in batches.outcomes(reply)]
    assert read == [(0, b"one"), (7, b"two")]
    for _ in range(500):
        junk = choose.randbytes(choose.randrange(300))
        try:
            assert sum(len(data) for _, data in batches.outcomes(junk)) <= len(junk)
        except cruet.DeviceError:
            continue


@pytest.mark.parametrize("alg", [TINY, "uov-r3-q16n48m20-classic", "mayo-r3-1"])
def test_a_verifier_judges_alike_before_and_after_it_expands_its_key(cpu, alg):
    pair = cpu.keygen(alg)
    verifier = Verifier(pair.public)
    for number in range(8):
        message = bytes([number]) * 50
        signature, absorbed = cpu.sign(pair.secret, message), Context(pair.public.algorithm)
        absorbed.absorb(message)
        assert verifier.verify(absorbed, signature)
        assert not verifier.verify(message[1:], signature)
        assert not verifier.verify(message, signature[1:])
        assert verifier.verify(message, signature)


def test_the_host_finds_a_wrong_signature_late_in_a_batch(rtl, cpu, monkeypatch):
    pair, real, numbers = cpu.keygen(TINY), batches.outcomes, itertools.count()

    def spoiled(reply):
        for outcome, signature in real(reply):
            yield outcome, signature[::-1] if next(numbers) == 70 else signature

    monkeypatch.setattr(batches, "outcomes", spoiled)
    released = []
    with pytest.raises(cruet.FaultError, match="invalid signature"):
        released.extend(rtl.sign_many(pair.secret, [b"m"] * 100))
    assert len(released) > 30
    assert all(cpu.verify(pair.public, b"m", each.signature) for each in released)


def test_the_reports_of_a_batch_share_nothing(rtl, cpu):
    *_, one, other = (each.report for each in rtl.sign_many(cpu.keygen(TINY).secret, [b"m"] * 9))
    one.as_dict()["phases"].clear()
    other.phases.clear()
    other.utilisation.clear()
    assert (sum(one.phases.values()), len(one.utilisation)) == (one.cycles, 2)
