"""Install as a user would, in a clean environment outside the checkout."""

import os
import subprocess
import sys

import pytest

from cruet import ToolError, paths
from cruet.toolchain import tools
from sw_host.tests.links import TINY


class Environment:
    def __init__(self, folder):
        self.folder = folder
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith("CRUET_")}
        self.variables["CRUET_CACHE"] = str(folder / "cache")
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)

    def run(self, program, *arguments, status=0):
        command = [self.folder / "venv" / "bin" / program, *arguments]
        finished = subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, text=True
        )
        assert finished.returncode == status, finished.stdout + finished.stderr
        return finished.stderr

    def install(self, requirement):
        self.run("pip", "install", "-c", paths.ROOT / "scripts/setup/constraints.txt", requirement)

    def sign_and_verify(self, *options):
        self.run("cruet", "keygen", "--out", "k", "--force", *options)
        self.run("cruet", "sign", "k.pub", "--key", "k.key", *options)
        self.run("cruet", "verify", "k.pub", "--pub", "k.pub", *options)


def test_a_wheel_needs_nothing_else_on_the_cpu(tmp_path):
    environment = Environment(tmp_path)
    environment.run("pip", "wheel", "--no-deps", paths.ROOT)
    (wheel,) = tmp_path.glob("cruet_pqc-*.whl")
    environment.install(wheel)
    environment.variables["PATH"] = ""
    environment.sign_and_verify()
    (tmp_path / "own.s").write_text("halt ERROR_FAULT\nhalt ERROR_NONE")
    assert "ERROR_NONE" in environment.run("cruet", "run", "own.s")
    assert not (tmp_path / "cache").exists()
    assert "[sim]" in environment.run("cruet", "info", "--device", "sim", status=3)


def test_a_missing_tool_is_named_with_its_package(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ToolError, match="apt install gcc-riscv64-unknown-elf"):
        tools.find("riscv64-unknown-elf-gcc")


@pytest.mark.slow
def test_from_git_with_the_simulator(tmp_path):
    environment = Environment(tmp_path)
    url = paths.ROOT.as_uri().replace("file://", "file://localhost")  # older pips want a host
    environment.install(f"cruet-pqc[sim] @ git+{url}")
    environment.sign_and_verify()
    environment.sign_and_verify("--device", "sim", "--alg", TINY)
    (tmp_path / "own.s").write_text("halt ERROR_FAULT\nhalt ERROR_NONE")
    assert "cycles" in environment.run("cruet", "run", "own.s", "--device", "rtl")
    assert (tmp_path / "cache" / ".tools" / "bin" / "verilator").exists()
