"""A client's connection to the agent, which is made again whenever it is lost."""

import os
import select
import socket
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from cruet.agent import wire
from cruet.agent.wire import Frame, FrameError, Value
from cruet.errors import CruetError, LinkError

_LEAST_SILENCE_SECONDS = 5.0


class Connection:
    """A request has a socket to itself until its reply, so it can get no other's.

    One socket is kept between requests. A request that is made during another opens a second.
    """

    def __init__(self, path: Path, timeout: float | None) -> None:
        self._path = path
        self._silence = max(timeout or wire.SILENCE_SECONDS, _LEAST_SILENCE_SECONDS)
        self._idle: tuple[socket.socket, int] | None = (self._connect(), os.getpid())

    def request(
        self,
        head: Mapping[str, Value],
        rest: Iterable[Mapping[str, Value]],
        meanwhile: Callable[[Frame], None],
    ) -> Frame:
        """Send `head` and then `rest`, and return the reply, which may be a refusal."""
        first = wire.encode({"version": wire.VERSION, **head})
        connection, process = self._take(), os.getpid()

        def own() -> socket.socket:
            """`rest` and `meanwhile` run the caller's code, which may fork."""
            if process != os.getpid():
                raise LinkError("the request to the agent began before this process was forked")
            return connection

        try:
            if self._send(connection, first):
                all(self._send(own(), wire.encode(frame)) for frame in rest)
            while "status" not in (frame := self._receive(own())):
                meanwhile(frame)
        except BaseException:  # Ctrl-C included: hanging up withdraws the request
            _hang_up(connection, process)
            raise
        self.close()
        self._idle = connection, process
        return frame

    def close(self) -> None:
        idle, self._idle = self._idle, None
        if idle:
            _hang_up(*idle)

    def _take(self) -> socket.socket:
        """A forked child gets a connection of its own."""
        if self._idle and self._idle[1] == os.getpid() and not _has_input(self._idle[0]):
            (connection, _), self._idle = self._idle, None
            return connection
        self.close()
        return self._connect()

    def _connect(self) -> socket.socket:
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.settimeout(self._silence)
            connection.connect(os.fspath(self._path))
            if wire.peer_process(connection) is None:
                raise PermissionError(0, "it is another user's")
        except OSError as error:
            connection.close()
            cause = error.strerror or error
            raise LinkError(
                f"cannot reach {self._path}: {cause}; is `cruet agent` running?"
            ) from None
        return connection

    def _send(self, connection: socket.socket, data: bytes) -> bool:
        """False if the agent has hung up. It may have said why."""
        try:
            connection.sendall(data, socket.MSG_NOSIGNAL)
        except ConnectionError:
            return False
        except OSError as error:
            raise self._lost(error) from None
        return True

    def _receive(self, connection: socket.socket) -> Frame:
        try:
            return wire.receive(connection)
        except (OSError, EOFError, FrameError) as error:
            raise self._lost(error) from None

    def _lost(self, error: Exception) -> CruetError:
        if isinstance(error, FrameError):
            return LinkError(f"what answers on {self._path} is not an agent")
        if isinstance(error, TimeoutError):
            return LinkError(f"the agent on {self._path} was silent for {self._silence:g} s")
        return LinkError(f"the agent on {self._path} hung up")


def _hang_up(connection: socket.socket, process: int) -> None:
    """Closing alone would not tell the agent while a forked child has a copy."""
    with connection, suppress(OSError):
        if process == os.getpid():
            connection.shutdown(socket.SHUT_RDWR)


def _has_input(connection: socket.socket) -> bool:
    """Between requests, that can only be the agent hanging up."""
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    return bool(poll.poll(0))
