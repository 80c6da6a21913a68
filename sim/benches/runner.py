"""Build a module with Verilator and run a file's cocotb tests on it, from pytest.

SEED=7       another random seed
WAVES=1      record an FST waveform
"""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import pytest
from cocotb_tools import config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from cruet import paths
from cruet.hdl.builds import core_sources, source_of
from cruet.sim.verilate import WAVEFORM_FLAGS, with_assertions
from cruet.toolchain import tools
from cruet.toolchain.cache import cached_build

COCOTB_MAIN = config.share_dir / "lib/verilator/verilator.cpp"
COCOTB_LINK = f"-Wl,-rpath,{config.libs_dir} -L{config.libs_dir} -lcocotbvpi_verilator"


def _assertions(top: str, sources: Sequence[Path]) -> list[str | Path]:
    """A bench's assertions settle by the clk_i of its top, or else by that of the core in it."""
    texts = {source.stem: source.read_text() for source in sources if source.suffix == ".sv"}
    for module in (top, "cruet_core"):
        if re.search(r"input\s+logic\s+clk_i\b", texts.get(module, "")):
            return with_assertions(module)
    return []


def build_bench(
    top: str,
    parameters: Mapping[str, int],
    sources: Sequence[Path],
    public: Sequence[str],
    watch: Sequence[str],
    name: str,
) -> Path:
    """The folder of a simulator that is built once for each state of its sources."""
    flags = [f"-G{key}={value}" for key, value in parameters.items()]
    name = "-".join([name, *map(str, parameters.values())])
    if os.environ.get("WAVES") == "1":
        flags += WAVEFORM_FLAGS
        name += "-waves"
    if "CRUET_COVERAGE" in os.environ:
        flags += ["--coverage-line", "--coverage-toggle", "--coverage-max-width", "8192"]
        name += "-coverage"
    assertions = _assertions(top, sources)
    rules = ["`verilator_config", f'public_flat_rw -module "{top}" -port "*"']
    for access, signals in (("rw", public), ("rd", watch)):
        pairs = (signal.split(".") for signal in signals)
        rules += [f'public_flat_{access} -module "{module}" -var "{var}"' for module, var in pairs]

    def build(folder: Path) -> None:
        log = folder / "build.log"
        (folder / "public.vlt").write_text("\n".join(rules) + "\n")
        verilate = ["verilator", "--cc", "--exe", "--vpi", "-O3", "--timescale", "1ns/1ps"]
        verilate += ["--x-assign", "unique", "--prefix", "Vtop", "--top-module", top, "-o", top]
        verilate += ["-Mdir", ".", "-LDFLAGS", COCOTB_LINK, *flags, "public.vlt"]
        make = ["make", "-f", "Vtop.mk", "-j", tools.JOBS, f"OBJCACHE={tools.find('ccache')}"]
        make += ["CXX=g++", "LINK=g++", "OPT_FAST=-O1", "OPT_GLOBAL=-O1"]
        try:
            tools.run([*verilate, COCOTB_MAIN, *sources, *assertions], log, cwd=folder)
            tools.run(make, log, cwd=folder)
        except tools.ToolError as error:
            pytest.fail(f"{error}\n{log.read_text()[-4000:]}", pytrace=False)

    inputs = [*sources, *(each for each in assertions if isinstance(each, Path))]
    return cached_build(f"benches/{name}", inputs, build, repr((flags, rules)))


def run_bench(
    test_file: str,
    top: str,
    parameters: Mapping[str, int] | None = None,
    *,
    sources: Sequence[Path] | None = None,
    public: Sequence[str] = (),
    watch: Sequence[str] = (),
    tests: str | None = None,
    env: Mapping[str, str] | None = None,
    name: str | None = None,
) -> None:
    """Run the cocotb tests of `test_file`, or those that the regular expression `tests` finds.

    `top` is a module of the core, or one beside `test_file`; any other needs its `sources`.
    Only the ports of `top` are visible, and the signals that `public` names as "module.signal".
    Those in `watch` can be read but not written, which simulates faster.
    The tests find `parameters` and `env` in their environment. Benches that differ in `sources`
    or `public` but not in `top` need a `name` each, to keep their builds apart.
    """
    parameters = parameters or {}
    own = Path(test_file).with_name(f"{top}.sv")
    sources = sources or unit_sources(own if own.exists() else source_of(top))
    built = build_bench(top, parameters, sources, public, watch, name or top)

    test_id = os.environ["PYTEST_CURRENT_TEST"].removesuffix(" (call)")
    label = re.sub(r"\W+", "-", test_id.rpartition("/")[2]).strip("-")
    folder = paths.BUILD / "bench-runs" / label
    results = paths.BUILD / "junit" / f"{label}.xml"
    results.parent.mkdir(exist_ok=True)
    seed = os.environ.get("SEED", "1")
    module = Path(test_file).resolve().relative_to(paths.ROOT).with_suffix("")
    # Whatever the RTL leaves undefined, and every register at power-up, is random.
    plusargs = ["+verilator+rand+reset+2", f"+verilator+seed+{int(seed) % 2**30 + 1}"]
    if coverage := os.environ.get("CRUET_COVERAGE"):
        plusargs.append(f"+verilator+coverage+file+{coverage}/{label}.dat")
    try:
        get_runner("verilator").test(
            ".".join(module.parts),
            top,
            hdl_toplevel_lang="verilog",
            build_dir=built,
            test_dir=folder,
            results_xml=str(results),
            seed=seed,
            test_filter=tests,
            plusargs=plusargs,
            extra_env={
                "PYTHONWARNINGS": "ignore::DeprecationWarning",  # cocotbext raises many
                **{key: str(value) for key, value in parameters.items()},
                **(env or {}),
            },
        )
    except (SystemExit, RuntimeError):  # a test failed, or an assertion stopped the simulator
        pytest.fail(
            f"The bench failed. To rerun it and write {folder / 'dump.fst'}:\n"
            f"    SEED={seed} WAVES=1 .venv/bin/pytest {shlex.quote(test_id)}",
            pytrace=False,
        )
    assert get_results(results)[0] > 0, "no cocotb test ran"


def unit_sources(top: Path) -> list[Path]:
    """The core's sources that this one needs, and itself, so that others cause no rebuild."""
    sources = {path.stem: path for path in [*core_sources(), top]}
    needed = [top.stem]
    for name in needed:
        code = re.sub(r"//.*", "", sources[name].read_text())
        needed += sorted({*re.findall(r"\w+", code)} & sources.keys() - {*needed})
    return [path for name, path in sources.items() if name in needed]
