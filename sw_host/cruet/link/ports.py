"""The byte streams that lead to a device: a serial port, or the pipes of a simulator."""

import errno
import os
import select
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

import serial

from cruet.errors import LinkError, UsageError
from cruet.link import DEFAULT_BAUD
from cruet.link.latency import shorten_latency

#: What pyserial lets through when a port fails.
_PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)
if sys.platform != "win32":
    import fcntl
    import termios

    _PORT_ERRORS += (termios.error,)

_READ_SLICE_SECONDS = 0.02
_READ_BYTES = 65536
_EXIT_SECONDS = 30
_BREAK_SECONDS = 0.002

#: No character gets through between two ends that are further apart.
_BAUD_TOLERANCE = 0.05

#: Linux's `struct termios2`, of which only the last field, the output speed, is wanted.
_TERMIOS2 = struct.Struct("40xI")


class SerialPort:
    """Anything that pyserial opens, locked against other processes. Once lost, it opens again."""

    def __init__(self, url: str, baud: int = DEFAULT_BAUD, timeout: float | None = None) -> None:
        self._url = url
        self._baud = baud
        # pyserial's RFC 2217 client rejects a write time-out; its socket has one of its own.
        self._write_timeout = None if url.lower().startswith("rfc2217:") else timeout
        self._serial: Any = None
        self._closed = False
        self._opener = os.getpid()
        _serial_ports.add(self)
        self.patience = _patience(baud)
        try:
            self._open()
        except ValueError as error:
            raise UsageError(f"cannot use {url}: {error}") from None
        except _PORT_ERRORS as error:
            raise LinkError(f"cannot open {url}: {_cause(error)}") from None

    def write(self, data: bytes) -> None:
        with self._using():
            self._serial.write(data)

    def read(self, timeout: float) -> bytes:
        with self._using():
            data: bytes = self._serial.read(1)
            return data and data + self._read_waiting()

    def set_baud(self, baud: int) -> bool:
        self._baud, self.patience = baud, _patience(baud)
        with self._using():
            try:
                self._serial.baudrate = baud
            except ValueError:
                return False
            return abs(_driver_baud(self._serial) - baud) <= _BAUD_TOLERANCE * baud

    def send_break(self) -> None:
        # Some adapters have no break. The zeros that the link sends next do its work there.
        with self._using(), suppress(*_PORT_ERRORS):
            self._serial.break_condition = True
            try:
                time.sleep(_BREAK_SECONDS)
            finally:
                self._serial.break_condition = False

    def was_unplugged(self) -> bool:
        """This is asked for every message of a batch, which is why it does without `_using`."""
        try:
            _ = self._opened().in_waiting
        except LinkError:
            return True
        except _PORT_ERRORS:
            self._release()
            return True
        return False

    def close(self) -> None:
        self._closed = True
        self._release()

    def leave_to_parent(self) -> None:
        """In a forked child, drop the inherited copy. The next use opens the port afresh."""
        if self._opener == os.getpid():
            return
        port, self._serial, self._opener = self._serial, None, os.getpid()
        if isinstance(port, serial.Serial):
            port.close()
        elif port is not None:
            port.close = lambda: None  # pyserial would shut the parent's connection down

    def _open(self) -> None:
        try:
            self._serial = serial.serial_for_url(
                self._url,
                self._baud,
                timeout=_READ_SLICE_SECONDS,
                write_timeout=self._write_timeout,
                exclusive=True,
            )
        except OSError as error:
            if error.errno in (errno.EWOULDBLOCK, errno.EBUSY):
                raise LinkError(f"{self._url} is in use by another program") from None
            raise
        _set_exclusive(self._serial, True)
        shorten_latency(self._serial)

    def _release(self) -> None:
        self.leave_to_parent()
        port, self._serial = self._serial, None
        if port is None:
            return
        with suppress(*_PORT_ERRORS):  # both would outlast the port while a child has a copy
            _set_exclusive(port, False)
            if sys.platform != "win32":
                fcntl.flock(port.fileno(), fcntl.LOCK_UN)
        with suppress(*_PORT_ERRORS):
            port.close()

    def _opened(self) -> Any:
        if self._closed:
            raise LinkError(f"{self._url} has been closed")
        self.leave_to_parent()
        if self._serial is None:
            self._open()
        return self._serial

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            self._opened()
            yield
        except _PORT_ERRORS as error:
            self._release()  # or the adapter would come back under another name
            cause = _cause(error)
            raise LinkError(f"lost {self._url} ({cause}); is it unplugged or in use?") from None

    def _read_waiting(self) -> bytes:
        if not self._url.lower().startswith("socket:"):
            return bytes(self._serial.read(self._serial.in_waiting))
        self._serial.timeout = 0  # a socket's in_waiting is never more than 1
        try:
            return bytes(self._serial.read(_READ_BYTES))
        finally:
            self._serial.timeout = _READ_SLICE_SECONDS


_serial_ports: WeakSet[SerialPort] = WeakSet()


def _after_fork() -> None:
    """At once, or a child that never uses a port would still keep it locked."""
    for port in _serial_ports:
        port.leave_to_parent()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)


def _set_exclusive(port: Any, exclusive: bool) -> None:
    """pyserial's lock stops only programs that ask for it. This stops any other from opening."""
    if sys.platform != "win32" and isinstance(port, serial.Serial):
        fcntl.ioctl(port.fileno(), termios.TIOCEXCL if exclusive else termios.TIOCNXCL)


def _driver_baud(port: Any) -> int:
    """Asked for a speed that the adapter lacks, Linux takes another and reports no error."""
    if sys.platform != "linux" or not isinstance(port, serial.Serial):
        return int(port.baudrate)
    settings = fcntl.ioctl(port.fileno(), serial.serialposix.TCGETS2, bytes(_TERMIOS2.size))
    return int(_TERMIOS2.unpack(settings)[0])


def _patience(baud: int) -> float:
    """Three of the longest frames at ten bits a byte, and the latency of a USB adapter."""
    return 0.3 + 3 * 21_000 / baud


def _cause(error: Exception) -> str:
    """pyserial wraps the system's error in a sentence that repeats the port's name."""
    inner = error.__context__ if isinstance(error.__context__, _PORT_ERRORS) else error
    return str(inner.args[-1] if inner.args else inner)


class ProcessPort:
    """A simulator whose standard input and output are the two wires of the UART."""

    patience = 600.0  # it loses nothing, so there is no point in asking twice

    def __init__(self, command: Sequence[str | Path], **options: Any) -> None:
        # Unlike a pipe, a socket can be ended while a forked child holds a copy of it.
        self._socket, far = socket.socketpair()
        self._starter = os.getpid()
        with far:
            # In a session of its own it survives Ctrl-C, and ends when its input does.
            self._process = subprocess.Popen(
                command, stdin=far.fileno(), stdout=far.fileno(), start_new_session=True, **options
            )

    def fileno(self) -> int:
        return self._socket.fileno()

    def write(self, data: bytes) -> None:
        self._require_own()
        try:
            self._socket.sendall(data)
        except OSError:
            raise self._stopped() from None

    def read(self, timeout: float) -> bytes:
        self._require_own()
        with suppress(OSError, ValueError):  # the second, once it is closed
            if not select.select([self], [], [], timeout)[0]:
                return b""
            if data := self._socket.recv(_READ_BYTES):
                return data
        raise self._stopped()

    def close(self) -> None:
        with self._socket:
            if self._starter != os.getpid():
                return
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
                self._socket.settimeout(_EXIT_SECONDS)
                while self._socket.recv(_READ_BYTES):
                    pass
            try:
                self._process.wait(timeout=1)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()

    def _stopped(self) -> LinkError:
        return LinkError("the simulator stopped")

    def _require_own(self) -> None:
        if self._starter != os.getpid():
            raise LinkError("this device was started before the process was forked; open it again")
