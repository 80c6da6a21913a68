"""What the command's process does about signals, core dumps and freed memory."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn


class Terminated(BaseException):
    """A signal asks the process to end. It unwinds as KeyboardInterrupt does."""

    def __init__(self, number: int) -> None:
        self.number = number

    def end_process(self) -> NoReturn:
        """By the signal itself, so that whoever sent it sees that it worked."""
        signal.signal(self.number, signal.SIG_DFL)
        signal.raise_signal(self.number)
        sys.exit(128 + self.number)  # a container's first process is immune to its own signal


@contextmanager
def cleaning_up_on_signals() -> Iterator[None]:
    """In this block SIGTERM, SIGHUP and SIGQUIT raise Terminated, unless they are being ignored."""
    endings = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP", "SIGQUIT"))
    numbers = [each for each in endings if each and signal.getsignal(each) == signal.SIG_DFL]

    def unwind(number: int, _: object) -> None:
        for each in numbers:  # a closing terminal sends two, and the second would stop the clean-up
            signal.signal(each, lambda *_: None)
        raise Terminated(number)

    for number in numbers:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def forbid_core_dumps() -> None:
    """For this process and for any simulator that it starts."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # Linux ignores that limit when it pipes a dump to a program
        Path("/proc/self/coredump_filter").write_bytes(b"0")


def overwrite_freed_memory() -> None:
    """Start this command again, with the allocator that overwrites whatever Python frees.

    Python cannot wipe a string, and makes copies of a PIN that no code can reach.
    """
    if os.environ.get("PYTHONMALLOC") != "debug":
        os.execve(sys.executable, sys.orig_argv, {**os.environ, "PYTHONMALLOC": "debug"})
