"""A client can be written from docs/agent.md alone."""

import re
from typing import get_args

from cruet import paths
from cruet.agent import wire
from cruet.agent.operations import OPERATIONS


def test_the_page_has_every_name_of_the_protocol_and_no_other():
    _, protocol = (paths.ROOT / "docs" / "agent.md").read_text().split("## The protocol")
    in_a_report = {"valid"}
    names = {*get_args(wire.FieldName), *OPERATIONS, *wire.STATUSES, wire.OK, *in_a_report}
    assert set(re.findall(r"`([a-z][a-z-]*)`", protocol)) == names
