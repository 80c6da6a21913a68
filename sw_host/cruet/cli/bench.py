"""The verb that measures a device: bench."""

import math
from collections.abc import Iterator

import click

from cruet.cli import output
from cruet.cli.options import Target, uses_device
from cruet.crypto.algorithms import Algorithm, find_algorithm
from cruet.device.tasks import Report
from cruet.errors import UsageError
from cruet.figures import benchmark, export
from cruet.hdl.builds import find_build

_CPU_RUNS = 21
_LATENCY_MS = 1


@click.command()
@click.option("--alg", multiple=True, metavar="ALG", help="An algorithm; may be repeated.")
@click.option(
    "--runs",
    type=click.IntRange(1),
    metavar="N",
    help=f"Report the median of N runs. [default: {_CPU_RUNS} on cpu, else 1]",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "latex"]),
    help="csv and latex add area and the published designs. [default: table]",
)
@click.option(
    "--latency-ms",
    type=click.FloatRange(0, 1000),
    metavar="L",
    help=f"With --device sim: model a board behind an adapter this late. [default: {_LATENCY_MS}]",
)
@uses_device
def bench(
    alg: tuple[str, ...],
    runs: int | None,
    form: str | None,
    latency_ms: float | None,
    target: Target,
    as_json: bool,
) -> None:
    """Measure keygen, sign and verify, for a 32-byte message and one attempt."""
    if form and as_json:
        raise UsageError("give either --format or --json")
    algorithms = [find_algorithm(name) for name in alg] or [find_algorithm()]
    kind, _, variant = target.name.partition(":")
    runs = runs or (_CPU_RUNS if kind == "cpu" else 1)
    if latency_ms is not None and (kind != "sim" or target.waveform or math.isnan(latency_ms)):
        raise UsageError("--latency-ms takes a number, --device sim and no --waveform")
    reports = []
    for report in _measure(target, algorithms, runs, latency_ms):
        if kind in ("rtl", "sim"):  # the firmware cuts a long name short
            report.build = find_build(variant).name
        reports.append(report)
        if as_json:
            output.print_json(report.as_dict())
    if form in ("csv", "latex"):
        _export(reports, form)
    elif not as_json:
        rows = [_columns(report) for report in reports]
        output.print_table([list(rows[0]), *(list(row.values()) for row in rows)])
        for report in reports:
            _say_the_rest(report)


def _measure(
    target: Target, algorithms: list[Algorithm], runs: int, latency_ms: float | None
) -> Iterator[Report]:
    kind, _, variant = target.name.partition(":")
    baud_source = click.get_current_context().get_parameter_source("baud")
    describes_link = latency_ms is not None or baud_source != click.core.ParameterSource.DEFAULT
    if kind == "sim" and describes_link and not target.waveform:
        from cruet.sim.board_time import bench_board

        latency_ms = _LATENCY_MS if latency_ms is None else latency_ms
        yield from bench_board(
            find_build(variant), algorithms, target.baud, latency_ms, target.name, runs
        )
        return
    with target.open() as device:
        for algorithm in algorithms:
            yield from benchmark.bench(device, algorithm, runs)


def _say_the_rest(report: Report) -> None:
    if report.cached_cycles:
        verb = "signs" if report.op == "sign" else "verifies"
        said = f"{report.alg} {verb} in {report.cached_cycles:,} cycles from a cached key"
        if report.cached_check_cycles:
            said += f", and checks in {report.cached_check_cycles:,}"
        click.echo(f"{said}. Building the cache takes {report.cache_build_cycles:,}.")
    if report.board_per_second:
        rate = f"{report.board_per_second:,.0f} signatures a second"
        click.echo(f"{report.alg} makes {rate} in a batch, on a modelled board.")


def _export(reports: list[Report], form: str) -> None:
    entries = [report.as_dict() for report in reports]
    output.progress.clear()
    click.echo(export.as_csv(entries) if form == "csv" else export.as_latex(entries), nl=False)
    if (build := reports[0].build) and "lut" not in export.compared(entries[0]):
        output.say(f"The area of {build} is not known; `make synth BUILD={build}` measures it.")


def _columns(report: Report) -> dict[str, object]:
    columns: dict[str, object] = {"algorithm": report.alg, "op": report.op}
    if report.cycles is not None:
        columns |= {"cycles": report.cycles, "check": report.check_cycles or 0}
        columns |= {**(report.phases or {}), "waiting": report.wait_cycles}
        for unit, share in (report.utilisation or {}).items():
            columns[f"{unit} %"] = round(100 * share)
        columns["streamed"] = "yes" if report.streamed else "no"
        columns["loading the key"] = report.load_cycles or 0
    if report.board_seconds is not None:
        columns["modelled board, us"] = round(1e6 * report.board_seconds)
    return columns | {"end to end, us": round(1e6 * report.seconds)}
