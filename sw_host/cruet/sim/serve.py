"""Offer a simulator on a pseudo-terminal or a loopback port, as if it were a board."""

import fcntl
import os
import select
import socket
import sys
import termios
import tty
from contextlib import suppress
from typing import NoReturn

from cruet.errors import LinkError
from cruet.link.ports import ProcessPort

#: From Linux's asm-generic/ioctls.h. Python's termios lacks it.
TIOCGEXCL = 0x80045440

_READ_BYTES = 4096
_IDLE_SECONDS = 0.05


class Terminal:
    def __init__(self) -> None:
        # Holding the far end open as well keeps the terminal alive between clients.
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        self.address = os.ttyname(self._far)

    def descriptors(self) -> list[int]:
        return [self._near]

    def receive(self, descriptor: int) -> bytes:
        return os.read(descriptor, _READ_BYTES)

    def idle(self) -> None:
        """A real port ends its exclusive mode at its last close, but this one is never closed.

        A client that was killed has let go of its lock, and that is how it is noticed.
        """
        if _is_exclusive(self._far):
            with suppress(BlockingIOError):
                fcntl.flock(self._far, fcntl.LOCK_EX | fcntl.LOCK_NB)
                fcntl.ioctl(self._far, termios.TIOCNXCL)
                fcntl.flock(self._far, fcntl.LOCK_UN)

    def send(self, data: bytes) -> None:
        with suppress(BlockingIOError):  # as on a wire, what nobody reads is lost
            os.write(self._near, data)

    def close(self) -> None:
        os.close(self._near)
        os.close(self._far)


def _is_exclusive(terminal: int) -> bool:
    return sys.platform != "linux" or any(fcntl.ioctl(terminal, TIOCGEXCL, bytes(4)))


class Loopback:
    """One client at a time; a second is turned away."""

    def __init__(self, port: int) -> None:
        try:
            self._listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise LinkError(
                f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
            ) from None
        self._client: socket.socket | None = None
        self.address = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"

    def descriptors(self) -> list[int]:
        # The client goes first, so that one that has left is noticed before the next is judged.
        return [each.fileno() for each in (self._client, self._listener) if each]

    def receive(self, descriptor: int) -> bytes:
        if self._client and descriptor == self._client.fileno():
            with suppress(OSError):
                if data := self._client.recv(_READ_BYTES):
                    return data
            self._client.close()
            self._client = None
        else:
            newcomer, _ = self._listener.accept()
            if self._client:
                newcomer.close()
            else:
                newcomer.setblocking(False)
                newcomer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._client = newcomer
        return b""

    def idle(self) -> None:
        """A client that has gone leaves nothing behind."""

    def send(self, data: bytes) -> None:
        if self._client:
            with suppress(OSError):
                self._client.send(data)

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._listener.close()


def relay(endpoint: Terminal | Loopback, simulator: ProcessPort) -> NoReturn:
    """Carry bytes both ways for ever."""
    while True:
        watched = [simulator.fileno(), *endpoint.descriptors()]
        ready, _, _ = select.select(watched, [], [], _IDLE_SECONDS)
        if not ready:
            endpoint.idle()
        elif ready[0] == simulator.fileno():
            endpoint.send(simulator.read(0))
        else:
            simulator.write(endpoint.receive(ready[0]))
