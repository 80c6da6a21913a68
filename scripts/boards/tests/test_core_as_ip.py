"""The files through which other designs use the core."""

import subprocess

import pytest

from cruet import paths
from cruet.hdl.builds import RTL, all_builds, core_sources
from cruet.toolchain import tools
from scripts.generate import fusesoc, instances, protocol, provider, registers, soc_header


@pytest.mark.parametrize(
    "generator", [registers, protocol, instances, provider, soc_header, fusesoc]
)
def test_generated_files_are_current(generator):
    for path, text in generator.generated_files().items():
        assert path.read_text() == text, f"{path} is stale; run `make registers`"


def test_the_file_list_misses_nothing():
    in_tree = {path for path in RTL.rglob("*.sv") if "board" not in path.relative_to(RTL).parts}
    assert set(core_sources()) == in_tree


@pytest.mark.parametrize("build", all_builds().values(), ids=all_builds())
def test_each_build_lints_clean_through_fusesoc(build, tmp_path):
    fusesoc_run = [tools.find("fusesoc"), f"--cores-root={RTL}", "run", "--target=lint"]
    parameters = [f"--{name}={value}" for name, value in build.parameters.items()]
    verilator = tools.find("verilator")
    environment = tools.environment() | {"HOME": str(tmp_path)}
    environment["PATH"] = f"{verilator.parent}:{environment['PATH']}"
    command = [*fusesoc_run, "cruet:ip:core", *parameters]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)


@pytest.mark.parametrize("compiler", ["cc", "arm-none-eabi-gcc", "aarch64-linux-gnu-gcc"])
def test_the_driver_needs_nothing_but_a_compiler(compiler, tmp_path):
    sources = sorted((paths.ROOT / "firmware/driver").glob("*.c"))
    flags = ["-std=c11", "-ffreestanding", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-O2"]
    subprocess.run([tools.find(compiler), *flags, "-c", *sources], cwd=tmp_path, check=True)
