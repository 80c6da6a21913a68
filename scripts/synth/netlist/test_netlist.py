"""What Yosys makes of the core still signs."""

import pytest

import cruet
from cruet.device.coprocessor import Coprocessor
from cruet.hdl.builds import find_build
from cruet.link.link import Link
from cruet.link.ports import ProcessPort
from scripts.synth.netlist.netlist import netlist_simulator
from sim import vectors


@pytest.mark.slow
def test_the_netlist_signs():
    simulator = netlist_simulator(find_build())
    case = vectors.cases("uov-r3-Ip-pkc-skc")[0]
    secret = cruet.open_device("cpu").keygen(case.alg, seed=case.seed).secret
    link = Link(ProcessPort([simulator]), "netlist", timeout=600)
    with Coprocessor("netlist", link, lasting=False) as device:
        assert device.sign(secret, case.message, random=case.random) == case.signature
        assert device.last_report.attempts == case.attempts
