"""A batch's signatures are written in groups, and each file still stands or falls alone."""

import itertools
import os
from pathlib import Path

import pytest

import cruet
from cruet.cli.destinations import Destinations
from cruet.cli.saving import saved
from cruet.device.tasks import Report, Result
from cruet.io.files import Output, write_each

NAMES = ["a", "b", "c", "d"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {path.name: path.read_text() for path in Path().iterdir() if path.is_file()}


def outputs():
    return [Output(Path(name), name.encode()) for name in NAMES]


def fail_call(monkeypatch, function, number, error):
    real, calls = getattr(os, function), itertools.count()

    def failing(*arguments, **named):
        if next(calls) == number:
            raise error
        return real(*arguments, **named)

    monkeypatch.setattr(os, function, failing)


@pytest.mark.parametrize("function", ["open", "write", "fsync", "replace"])
def test_a_file_that_fails_stays_as_it_was_and_stops_no_other(monkeypatch, function):
    Path("b").write_text("old")
    with monkeypatch.context() as patch:
        fail_call(patch, function, 1, OSError(28, "No space left on device"))
        errors = write_each(outputs(), force=True)
    assert str(errors.pop(1)) == "cannot write b: No space left on device"
    assert errors == [None] * 3
    assert contents() == {"a": "a", "b": "old", "c": "c", "d": "d"}


@pytest.mark.parametrize("function", ["open", "write", "fsync", "replace"])
def test_an_interruption_leaves_only_whole_files(monkeypatch, function):
    with monkeypatch.context() as patch:
        fail_call(patch, function, 2, KeyboardInterrupt())
        with pytest.raises(KeyboardInterrupt):
            write_each(outputs(), force=True)
    assert contents() == ({"a": "a", "b": "b"} if function == "replace" else {})


def test_a_file_gets_its_name_only_once_it_is_on_the_disk(monkeypatch):
    flushed, replace = set(), os.replace

    def checked(source, name):
        assert Path(source).stat().st_ino in flushed
        replace(source, name)

    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.add(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(os, "replace", checked)
    assert write_each(outputs(), force=True) == [None] * 4
    assert len(flushed) == 4


def test_each_name_is_judged_by_itself():
    Path("a").mkdir()
    Path("b").write_text("kept")
    Path("c").symlink_to("missing/c")
    errors = write_each(outputs())
    assert ["folder" in str(errors[0]), "exists" in str(errors[1])] == [True, True]
    assert (bool(errors[2]), errors[3], contents()) == (True, None, {"b": "kept", "d": "d"})


def signed(name):
    return Result(Report("", "sign", ""), name.encode())


def test_a_failure_of_the_device_loses_no_signature_before_it():
    def results():
        yield from map(signed, NAMES[:3])
        raise cruet.LinkError("unplugged")

    told = []
    with pytest.raises(cruet.LinkError):
        told.extend(saved(results(), NAMES, Destinations(force=True), lambda: len(NAMES)))
    assert (len(told), contents()) == (3, {"a": "a", "b": "b", "c": "c"})


def test_no_signature_waits_for_a_message_that_the_device_has_not_taken():
    on_disk = []

    def results():
        for name in NAMES:
            on_disk.append(len(contents()))
            yield signed(name)

    list(saved(results(), NAMES, Destinations(force=True), lambda: len(on_disk)))
    assert on_disk == [0, 1, 2, 3]


def test_an_input_is_known_under_a_name_that_ends_in_a_slash(run):
    run("keygen --out k")
    before = Path("message").read_bytes()
    for out in ("message/", "message/."):
        assert "is an input" in run(f"sign message --key k.key --force --out {out}").err
    assert Path("message").read_bytes() == before
