"""The table of Cortex-M4 builds that only verify."""

from cruet import find_algorithm
from scripts import markdown
from scripts.figures.arm import publish
from sim.emulators.arm.bootloader import ALGORITHMS, IMAGE_BYTES, flash_bytes, verification
from sim.emulators.arm.workload import MESSAGE_BYTES


def benchmark() -> None:
    lines = []
    for alg in ALGORITHMS:
        runs = [verification(alg, length) for length in (MESSAGE_BYTES, IMAGE_BYTES)]
        sizes = (flash_bytes(alg), find_algorithm(alg).public_key_bytes, runs[0].memory_bytes)
        cycles = [f"{publish.count(run.cycles)} ({run.slowdown:+.1%})" for run in runs]
        lines.append([alg, *(f"{size:,}" for size in sizes), *cycles])
    header = ["instance", "flash, bytes", "public key, bytes", "RAM, bytes"]
    header += [f"modelled cycles, {MESSAGE_BYTES} bytes", f"{IMAGE_BYTES // 1024} KB image"]
    publish.write_table("m4-verifier", markdown.table(header, lines))
