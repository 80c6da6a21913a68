"""One device for several threads, and for calls that are made from inside another."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar
from weakref import WeakSet

_Item = TypeVar("_Item")


class _Lock:
    def __init__(self) -> None:
        self.held = threading.RLock()
        self.midway = False


class Turns:
    """`with turns:` gives this thread the device. A thread that has it can take it again."""

    def __init__(self) -> None:
        self._lock = _Lock()
        _all_turns.add(self)

    def __enter__(self) -> None:
        self._lock.held.acquire()

    def __exit__(self, *_: object) -> None:
        try:  # noqa: SIM105, as `suppress` would double the cost of a turn
            self._lock.held.release()
        except RuntimeError:  # Ctrl-C or a fork can end a turn early
            pass

    def within(self, items: Iterator[_Item]) -> Iterator[_Item]:
        """Produce each item in a turn of its own."""
        while True:
            with self:
                try:
                    item = next(items)
                except StopIteration:
                    return
            yield item

    def between(self, items: Iterator[_Item]) -> Iterator[_Item]:
        """Pause this turn for each item, whose maker may be waiting for another thread's turn."""
        while True:
            try:
                self.__exit__()
                item = next(items)
            except StopIteration:
                return
            finally:
                self.__enter__()
            yield item

    @contextmanager
    def midway(self) -> Iterator[None]:
        """Around a caller's code that runs while the core must stay as it is.

        This holds the turn once more, so `between` does not let another thread in.
        """
        with self:
            lock = self._lock
            before, lock.midway = lock.midway, True
            try:
                yield
            finally:
                lock.midway = before

    @property
    def is_midway(self) -> bool:
        return self._lock.midway


_all_turns: WeakSet[Turns] = WeakSet()


def _after_fork() -> None:
    """A forked child gets its own locks, since a thread that held its parent's is not there."""
    for turns in _all_turns:
        turns._lock = _Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
