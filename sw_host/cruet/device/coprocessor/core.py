"""The core as the host sees it: its errors as exceptions, and its counters as reports."""

from collections.abc import Mapping
from functools import lru_cache

from cruet.crypto.algorithms import Algorithm
from cruet.device.coprocessor.session import Input, Outcome, Session
from cruet.device.parts import Settings
from cruet.device.tasks import Report
from cruet.errors import DeviceError, FaultError, UnsupportedError
from cruet.hdl.parameters import runs_on_core
from cruet.link import protocol
from cruet.link.protocol import CoreError

#: A batch has the same few over and over.
_status_of = lru_cache(maxsize=16)(protocol.CoreStatus.of)


class Core:
    def __init__(self, session: Session, settings: Settings) -> None:
        self.session = session
        self._settings = settings

    def scratch_report(self, algorithm: Algorithm) -> Report:
        """For work whose cost is reported nowhere. An error still names the set and the build."""
        return Report(algorithm.name, "", self._settings.name, build=self.session.facts.build)

    def attempt(
        self,
        operation: int,
        inputs: Mapping[int, Input] | None = None,
        algorithm: Algorithm | None = None,
        **start: int,
    ) -> Outcome:
        """Run an operation, however it ends."""
        return self.session.operate(operation, inputs or {}, self._progress, algorithm, **start)

    def run(
        self,
        report: Report,
        operation: int,
        inputs: Mapping[int, Input] | None = None,
        algorithm: Algorithm | None = None,
        **start: int,
    ) -> Outcome:
        """Run an operation for the work that `report` describes, and raise any error."""
        outcome = self.attempt(operation, inputs, algorithm, **start)
        self.expect_success(report, outcome.status.error)
        return outcome

    def expect_success(self, report: Report, error: int) -> None:
        if error == CoreError.NONE:
            return
        self.session.keys.key_dropped()
        if error == CoreError.PARAMETERS:
            raise UnsupportedError(f"{report.alg} is past the limits of build {report.build}")
        if error == CoreError.INVALID_SIGNATURE:
            raise FaultError("the signature failed its check, and nothing was released")
        if error == CoreError.FAULT:
            raise FaultError(
                f"{report.device} caught a fault and released nothing; "
                "its stored keys are safe, so try again"
            )
        meaning = protocol.CORE_ERROR_MEANINGS.get(error, f"error {error}")
        raise DeviceError(f"{report.device} failed: {meaning}")

    def _progress(self, what: str, done: int, total: int | None) -> None:
        self._settings.progress(what, done, total)  # which may be set anew in mid-operation


def require_on_core(algorithm: Algorithm) -> None:
    if not runs_on_core(algorithm):
        scheme = "bitsliced MAYO" if algorithm.bitsliced else "Rainbow"
        raise UnsupportedError(f"the coprocessor does not run {scheme}; use --device cpu")


def count(report: Report, registers: protocol.Result) -> protocol.CoreStatus:
    """Put a result_t's counters in the report. Returns the fields of its status."""
    status = _status_of(registers.status)
    report.cycles = registers.cycles
    report.wait_cycles = registers.wait_cycles_high << 32 | registers.wait_cycles_low
    report.streamed = bool(status.streamed)
    report.phases = {
        "control": registers.control_cycles,
        "hash": registers.hash_cycles,
        "expansion": registers.expansion_cycles,
        "array": registers.array_cycles,
        "solver": registers.solver_cycles,
    }
    report.utilisation = {
        "array": _share(registers.array_used, registers.cycles),
        "aes": _share(registers.aes_used, registers.cycles),
    }
    return status


@lru_cache(maxsize=16)
def _share(used: int, cycles: int) -> float:
    return round(used / max(cycles, 1), 4)


def expect_length(what: str, data: bytes, length: int) -> bytes:
    if len(data) != length:
        raise DeviceError(f"the device sent a {what} of {len(data)} bytes, not {length}")
    return data
