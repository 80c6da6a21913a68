"""A client's requests: what goes with every one, and what the user hears until its reply."""

from collections.abc import Iterable, Mapping

from cruet.agent import fields, wire
from cruet.agent.connection import Connection
from cruet.agent.wire import Frame, Value
from cruet.device.parts import Settings
from cruet.device.tasks import Report


class Requests:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection, self._settings = connection, settings

    def ask(
        self, op: str, request: Mapping[str, Value] | None = None, report: Report | None = None
    ) -> Frame:
        """Raises a refusal. `report` takes the figures of the agent's own."""
        reply = self.exchange(op, request or {}, ())
        wire.raise_if_refused(reply)
        if report and "report" in reply:
            fields.update_report(report, reply.json("report"))
        return reply

    def exchange(
        self, op: str, request: Mapping[str, Value], rest: Iterable[Mapping[str, Value]]
    ) -> Frame:
        seconds = self._settings.press_timeout
        timeout = None if seconds is None else round(1000 * seconds)
        head = {"op": op, "timeout-ms": timeout, **request}
        return self._connection.request(head, rest, self._show)

    def close(self) -> None:
        self._connection.close()

    def _show(self, frame: Frame) -> None:
        if "notice" in frame:
            self._settings.notify(frame.text("notice"))
        if "progress" in frame:
            total = frame.optional_number("total")
            self._settings.progress(frame.text("progress"), frame.number("done"), total)
