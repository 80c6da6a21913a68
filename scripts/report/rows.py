"""What the report measures, and the counts recorded for it."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cruet
from cruet.hdl.builds import find_build

OPERATIONS = ("keygen", "sign", "verify")
HERE = Path(__file__).parent

#: One line for each operation. A test fails if the RTL takes longer than it says.
RECORDED = HERE / "recorded.jsonl"

#: The fields of a bench report, by algorithm, build and operation.
Results = dict[tuple[str, str, str], dict[str, Any]]


@dataclass(frozen=True)
class Row:
    alg: str
    build: str
    target: dict[str, int] = field(default_factory=dict)
    published: dict[str, int] = field(default_factory=dict)
    headline: bool = False

    @property
    def in_round_3(self) -> str:
        return self.alg.replace("uov-r2-", "uov-r3-")


def rows() -> list[Row]:
    return [Row(**row) for row in tomllib.loads((HERE / "targets.toml").read_text())["rows"]]


def configurations() -> list[tuple[str, str]]:
    """Every algorithm and build to measure."""
    default = find_build().name
    wanted = (
        pair
        for row in rows()
        for pair in ((row.alg, row.build), (row.alg, default), (row.in_round_3, row.build))
    )
    return list(dict.fromkeys(wanted))


def measure(alg: str, build: str) -> list[dict[str, Any]]:
    with cruet.open_device(f"rtl:{build}") as device:
        return [report.as_dict() for report in cruet.bench(device, alg)]


def index(entries: list[dict[str, Any]]) -> Results:
    return {(entry["alg"], entry["build"], entry["op"]): entry for entry in entries}


def recorded() -> Results:
    return index([json.loads(line) for line in RECORDED.read_text().splitlines()])


def record(entries: list[dict[str, Any]]) -> None:
    kept = ("alg", "build", "op", "cycles")
    lines = (json.dumps({name: entry[name] for name in kept}) for entry in entries)
    RECORDED.write_text("".join(f"{line}\n" for line in lines))
