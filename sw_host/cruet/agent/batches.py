"""A client's messages, cut into requests."""

from collections.abc import Iterator

from cruet.agent import fields, wire
from cruet.agent.wire import Frame, Value
from cruet.device.tasks import Task
from cruet.errors import DeviceError, UsageError


class Batches:
    def __init__(self, tasks: Iterator[Task], most: int, signature_bytes: int | None) -> None:
        """With `signature_bytes` the tasks are to be signed, and without, verified."""
        self._tasks, self._most, self._signature_bytes = tasks, most, signature_bytes
        self._next: Task | None = None
        self._sent: list[Task] = []

    def remain(self) -> bool:
        self._next = self._next or next(self._tasks, None)
        return self._next is not None

    def frames(self) -> Iterator[dict[str, Value]]:
        """Those that follow the head of the next request."""
        self._sent, length, more = [], 0, True
        while more and (task := self._next):
            self._next = None
            self._sent.append(task)
            with task:
                for chunk in task.chunks:
                    length += len(chunk)
                    yield {"data": chunk}
            # So other clients get their turn, and only the last message can find the disk full.
            is_full = len(self._sent) == self._most or length >= wire.IN_MEMORY_BYTES
            more = not is_full and self.remain()
            signature = b"" if self._signature_bytes else task.fixed[: wire.MAX_SIGNATURE_BYTES]
            yield {"end": signature, "more": more, "drop": task.error is not None}

    def finished(self, reply: Frame) -> Iterator[Task]:
        """The tasks of that request, as far as the reply goes. Then any refusal is raised."""
        reports = iter(reply.json("reports") if "reports" in reply else [])
        signatures, start = reply.get("signature") or b"", 0
        if "no-room" in reply:
            last = self._sent[-1]
            last.error = last.error or UsageError(reply.text("error"))
        for task in self._sent:
            if not task.error:
                if (report := next(reports, None)) is None:
                    wire.raise_if_refused(reply)
                    raise DeviceError("the agent answered only part of a request")
                fields.update_report(task.report, report)
                if self._signature_bytes:
                    end = start + self._signature_bytes
                    task.signature, start = signatures[start:end], end
            yield task
        if "no-room" not in reply:
            wire.raise_if_refused(reply)
