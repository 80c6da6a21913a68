"""Programs other than the microcode: random ones against the model, and the example."""

import os
import random
from pathlib import Path

import cocotb
import pytest

from cruet.hdl.builds import all_builds
from cruet.isa.assembler import assemble, assemble_file
from cruet.paths import ROOT
from sim.benches import primitives
from sim.benches.common import assert_same_bytes
from sim.benches.core import PROLOGUE, Core, Error, Item, build_under_test
from sim.benches.random_programs import random_program
from sim.benches.runner import run_core_bench


@cocotb.test(timeout_time=100, timeout_unit="ms")
async def random_programs_agree_with_the_model(dut):
    build = build_under_test()
    core = await Core.start(dut, assemble(PROLOGUE), stall=0.1)
    for number in range(int(os.environ["PROGRAMS"])):
        nibbles, wide = number % 2 == 0, number % 4 >= 2
        size = random.choice([build.lanes, random.randint(4, build.lanes)])
        source, data, expected = random_program(build, nibbles, size + build.lanes * wide)
        Path("last-program.s").write_text(PROLOGUE + source)
        result = await core.run_source(source, message=data)
        assert (result.error, result.outputs.keys()) == (Error.NONE, expected.outputs.keys())
        for item, wanted in expected.outputs.items():
            where = f"last-program.s on {build.name}, {Item(item).name.lower()}"
            assert_same_bytes(result.outputs[item], wanted, where)


@cocotb.test(timeout_time=10, timeout_unit="ms")
async def the_example_solves_its_system(dut):
    core = await Core.start(dut, assemble_file(ROOT / "examples" / "solve.s"))
    columns = [random.randbytes(16) for _ in range(17)]
    result = await core.run(1, message=b"".join(columns))
    assert result.outputs.get(Item.SIGNATURE) == primitives.solve(columns, 8)
    result = await core.run(1, message=bytes(16 * 17))
    assert (result.error, result.outputs) == (Error.ATTEMPTS, {})


def test_programs():
    run_core_bench(__file__, PROGRAMS="12")


@pytest.mark.slow
@pytest.mark.parametrize("build", all_builds())
def test_many_programs(build):
    run_core_bench(__file__, build, PROGRAMS="40")
