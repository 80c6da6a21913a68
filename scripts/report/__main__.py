"""Measure every row on the RTL, then write cycles.json and the docs' tables and plot."""

import argparse
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor

from cruet import CruetError, find_algorithm, paths
from cruet.hdl.builds import find_build
from scripts.report import plot, rows, tables
from scripts.report.floors import floor

REPORT = paths.BUILD / "report" / "cycles.json"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.report", description=__doc__)
    parser.add_argument("--record", action="store_true", help="accept these counts for the tests")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="simulators at once")
    arguments = parser.parse_args()

    entries = []
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for reports in pool.map(rows.measure, *zip(*rows.configurations(), strict=True)):
            alg, build = reports[0]["alg"], reports[0]["build"]
            counts = "".join(f"{each['op']:>9} {each['cycles']:>9,}" for each in reports)
            print(f"{alg:20} {build:10}{counts}", flush=True)
            for each in reports:
                entries.append(
                    each | {"floor": floor(find_algorithm(alg), find_build(build), each["op"])}
                )

    REPORT.parent.mkdir(parents=True, exist_ok=True)
    REPORT.write_text(json.dumps(entries, indent=2) + "\n")
    if arguments.record:
        rows.record(entries)
    results = rows.index(entries)
    tables.update_page(results)
    tables.update_readme(results)
    plot.update_picture(results)
    missed = list(tables.misses(results))
    print("\n".join(["Targets missed:", *missed]) if missed else "Every target is met.")


if __name__ == "__main__":
    try:
        main()
    except CruetError as error:
        sys.exit(str(error))
