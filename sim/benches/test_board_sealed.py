"""A board with a device secret in its ROM keeps nothing of a sealed key that it has used."""

import hashlib
from unittest import mock

import cocotb
import pytest
from cocotb.task import bridge

import cruet
from cruet.device.coprocessor import keygen
from sim.benches import test_board as board

SECRET = cruet.DeviceSecret(hashlib.sha256(b"a secret to look for").digest())


def holders_of_the_secret(dut):
    pieces = [SECRET.data[at : at + 4] for at in range(len(SECRET.data) - 3)]
    return {name for name, data in board.contents(dut) if any(each in data for each in pieces)}


@cocotb.test(timeout_time=100, timeout_unit="ms")
@cocotb.parametrize(ending=["zeroize", "reset"])
async def forgets_an_opened_key(dut, ending):
    device, *_ = await board.power_up(dut, 0)
    plain = cruet.open_device("cpu").keygen(board.ALG, seed=hashlib.sha256(b"s").digest()).secret
    # The public key would take half a second on this wire.
    with mock.patch.object(keygen, "public_key_of_open_sealed_key", return_value=plain.public):
        await bridge(device.sign)(SECRET.seal(plain), b"m")  # the host verifies it
    found = board.holders(dut, plain)
    assert any(what == "seed" and "sram" in name for what, name in found)
    assert any(what == "oil" and "u_core" in name for what, name in found)

    await (bridge(device.zeroize)() if ending == "zeroize" else board.press_reset(dut))
    assert board.holders(dut, plain) == set()
    assert {name.rpartition(".")[2] for name in holders_of_the_secret(dut)} <= {"rom"}


@pytest.mark.slow
def test_board_with_a_secret():
    board.run_board(__file__, "sealed_board", SECRET)
