"""Each client has a thread, which reads a whole request and then waits for the device's turn."""

import gc
import socket
import threading
import time
from collections import Counter
from contextlib import closing, suppress

from cruet.agent import wire
from cruet.agent.operations import OPERATIONS, Request
from cruet.agent.spool import Spool
from cruet.agent.turns import Job, SharedDevice
from cruet.agent.wire import Frame, Value
from cruet.errors import CruetError, DeviceError, UnsupportedError, UsageError

MAX_CONNECTIONS = 400  # two files each, within the usual limit of 1,024
MAX_CONNECTIONS_OF_A_PROCESS = 100

_REPORT_SECONDS = 0.25
_ACCEPT_PAUSE_SECONDS = 0.1
_MAX_TIMEOUT_MS = 86_400_000


class Server:
    def __init__(self, listener: socket.socket, device: SharedDevice) -> None:
        self._listener, self._device = listener, device
        self._connections: Counter[int] = Counter()  # by process
        self._lock = threading.Lock()

    def serve_forever(self) -> None:
        while True:
            try:
                connection, _ = self._listener.accept()
            except OSError:  # out of files: the client stays in the queue until one is free
                time.sleep(_ACCEPT_PAUSE_SECONDS)
                continue
            self.admit(connection)

    def admit(self, connection: socket.socket) -> None:
        process = wire.peer_process(connection)
        with self._lock:
            if process is None:
                reason = "the agent serves only the user who started it"
            elif (
                self._connections[process] >= MAX_CONNECTIONS_OF_A_PROCESS
                or self._connections.total() >= MAX_CONNECTIONS
            ):
                reason = "the agent has too many connections"
            else:
                try:
                    serving = (connection, process)
                    threading.Thread(target=self._serve, args=serving, daemon=True).start()
                except (RuntimeError, MemoryError):
                    reason = "the agent cannot start a thread for another client; try again"
                else:
                    self._connections[process] += 1
                    return
        with connection, suppress(OSError):
            connection.send(wire.encode(wire.refusal(DeviceError(reason))), socket.MSG_DONTWAIT)

    def _serve(self, connection: socket.socket, process: int) -> None:
        client = _Client(connection, process, self._device)
        try:
            with connection, suppress(OSError, EOFError):
                client.serve()
        finally:
            self._device.release(client)
            gc.collect()
            with self._lock:
                self._connections -= Counter([process])


class _Client:
    def __init__(self, connection: socket.socket, process: int, device: SharedDevice) -> None:
        self._connection, self._process, self._device = connection, process, device

    def __str__(self) -> str:
        return f"process {self._process}"

    def serve(self) -> None:
        try:
            while True:
                with closing(Spool()) as spool:
                    self._answer(self._read_request(spool))
                gc.collect()  # the request's PIN may be held by a cycle of references
        except CruetError as error:  # where the next request begins is now unknown
            self._send(wire.refusal(error))

    def _read_request(self, spool: Spool) -> Request:
        head = wire.receive(self._connection)
        if head.number("version") != wire.VERSION:
            raise UnsupportedError(
                f"the agent speaks version {wire.VERSION} of its protocol, "
                f"not {head.number('version')}; restart it after an upgrade"
            )
        if head.text("op") not in OPERATIONS:
            raise UnsupportedError(f"the agent has no operation {head.text('op')[:40]!r}")
        request = Request(head, spool)
        if head.text("op") in ("sign", "verify"):
            self._read_messages(request)
        return request

    def _read_messages(self, request: Request) -> None:
        for _ in range(wire.MAX_MESSAGES):
            while "end" not in (frame := wire.receive(self._connection)):
                request.spool.add(frame.data("data"))
            request.spool.end_message(keep="drop" not in frame)
            if "drop" not in frame:
                request.signatures.append(frame.data("end")[: wire.MAX_SIGNATURE_BYTES])
            if "more" not in frame:
                return
        raise UsageError(f"a request takes at most {wire.MAX_MESSAGES} messages")

    def _answer(self, request: Request) -> None:
        operation = OPERATIONS[request.head.text("op")]
        job = Job(self, lambda device: operation(device, request), _press_timeout(request.head))
        self._device.submit(job)
        try:
            while not job.done.wait(_REPORT_SECONDS):
                self._report(job)
        finally:  # the device must be done with the spool before that is closed
            job.abandoned = True
            job.done.wait()
        self._send_notices(job)
        outcome = wire.refusal(job.error) if job.error else {"status": wire.OK, **job.result}
        job.result = None  # it may be a new key, and the device's callbacks still hold the job
        try:
            self._send({**outcome, **request.finished()})
        except UnsupportedError as error:  # too long for a frame
            self._send(wire.refusal(error))

    def _report(self, job: Job) -> None:
        """Sent even with nothing to say: so each side learns whether the other is alive."""
        self._send_notices(job)
        what, done, total = job.progress or (None, None, None)
        self._send({"progress": what, "done": done, "total": total})

    def _send_notices(self, job: Job) -> None:
        while not job.notices.empty():
            self._send({"notice": job.notices.get()})

    def _send(self, fields: dict[str, Value]) -> None:
        self._connection.sendall(wire.encode(fields))


def _press_timeout(head: Frame) -> float | None:
    milliseconds = head.optional_number("timeout-ms")
    return None if milliseconds is None else min(max(milliseconds, 0), _MAX_TIMEOUT_MS) / 1000
