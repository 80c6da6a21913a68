"""Start and finish the report of each operation, and remember the latest."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from cruet.crypto.algorithms import Algorithm
from cruet.device.parts import Control
from cruet.device.tasks import Report


class Reports:
    def __init__(self, device_name: str, control: Control) -> None:
        self._device_name, self._control = device_name, control
        self.latest = Report("", "", device_name)

    def start(self, op: str, algorithm: Algorithm, *, allow_broken: bool) -> Report:
        """Raises unless the device may run the algorithm."""
        self._control.require(algorithm, allow_broken)
        build = self._control.build()  # before the clock starts: a simulator has to boot
        self.latest = Report(algorithm.name, op, self._device_name, build=build)
        return self.latest

    def finish(self, report: Report) -> None:
        report.seconds = time.perf_counter() - report.started
        self.latest = report

    @contextmanager
    def of(self, op: str, algorithm: Algorithm, *, allow_broken: bool = False) -> Iterator[Report]:
        report = self.start(op, algorithm, allow_broken=allow_broken)
        yield report
        self.finish(report)
