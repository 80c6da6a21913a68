"""The latest release's host works today's device."""

import subprocess
import sys
from pathlib import Path

from scripts.releases import environment_for, released_tree
from sw_host.tests.links import TINY
from sw_host.tests.sealed.samples import SECRET_FILE
from sw_host.tests.sim.test_simulated_soc import served

LATEST_RELEASE = "0.2.0"

SESSION = f"""
import sys
import cruet
from cruet import cli

tree, *device = sys.argv[1:]
assert cruet.__file__.startswith(tree)

def run(line, device=device):
    assert cli.run(line.split() + device) == 0, line

run("info")
run("slot list")
run("sign message long --key slot:1 --check")
run("verify message long --pub warm.pub")
for alg in ["{TINY}", "mayo-r3-1"]:
    for name, making, key in [
        ("file", "", "file.key"),
        ("slot", "--slot 0", "slot:0"),
        ("sealed", "--sealed --pin-file pin", "sealed.key --pin-file pin"),
        ("touch", "--sealed --touch", "touch.key"),
    ]:
        run(f"keygen --alg {{alg}} --out {{name}} --force {{making}}")
        for files, check in [("message", "--check"), ("message long", "")]:
            run(f"sign {{files}} --key {{key}} --force {{check}}")
            run(f"verify {{files}} --pub {{name}}.pub", ["--device", "cpu"])
run("verify message long --pub touch.pub")
run("slot erase 0")
run("zeroize")
"""


def test_the_latest_releases_host_works_todays_device(run):
    tree = released_tree(LATEST_RELEASE)
    Path("long").write_bytes(bytes(5000))
    Path("pin").write_text("oil and vinegar")
    with served("--device=rtl", f"--secret={SECRET_FILE}", "--press=always") as server:
        device = ["--device", server.address, "--timeout", "120"]
        run(f"keygen --out warm --alg {TINY} --slot 1", *device)
        assert run("sign message long --key slot:1 --baud 3000000", *device).status == 0
        command = [sys.executable, "-c", SESSION, tree, *device]
        assert "z7020" in subprocess.check_output(command, env=environment_for(tree), text=True)
    assert run("verify message long --pub touch.pub").status == 0
