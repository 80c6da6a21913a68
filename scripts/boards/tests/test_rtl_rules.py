"""The rules that keep the RTL fit for Vivado. Each has a planted case that it catches."""

import pytest

from rtl.board.boards import find_board
from scripts.boards.rtl_rules import Design, problems_in_every_build

PORTS = "input logic clk_i, input logic [7:0] a_i, output logic [7:0] y_o"
CLOCKED = "always_ff @(posedge clk_i)"

#: A module's body, its complaint, and the replacement that cures it.
PLANTED = {
    "enum": (
        f"typedef enum logic {{A, B}} e_t; e_t e; {CLOCKED} {{e, y_o}} <= '0;",
        "enum in a left-hand",
        ("e_t e;", "logic e;"),
    ),
    "narrow x": ("assign y_o = a_i[0] ? a_i : 'x;", "only for data", ("'x", "'0")),
    "stored x": (f"logic [63:0] q; {CLOCKED} q <= 'x;", "never loaded", ("'x", "'0")),
    "ram": (
        f"logic [7:0] m[256]; {CLOCKED} m[a_i] <= a_i;",
        "m is a RAM",
        ("logic [7:0] m", '(* ram_style = "block" *) logic [7:0] m'),
    ),
    "rom": (
        "localparam logic [255:0][7:0] T = 5; assign y_o = T[a_i];",
        "T is a ROM",
        ("module", '(* rom_style = "distributed" *) module'),
    ),
    "copies": (
        f"for (genvar i = 0; i < 2; i++) begin : g logic [7:0] q; {CLOCKED} q <= a_i; end",
        "merges these copies",
        ("logic [7:0] q", '(* keep = "true" *) logic [7:0] q'),
    ),
    "error": ("assign y_o = late; logic late;", "before its declaration", ("= late", "= a_i")),
}


def problems(text, folder):
    (folder / "top.sv").write_text(text)
    return Design([folder / "top.sv"], {}).problems()


def test_the_core_keeps_them_in_every_build():
    assert problems_in_every_build() == []


def test_the_boards_own_logic_keeps_them():
    """But for the two modules that only wire up a vendor's primitives and the generated SoC."""
    sources = find_board("pynq-z2").top_sources
    logic = [path for path in sources if path.stem not in ("cruet_pll", "cruet_board")]
    assert logic
    assert Design(logic, {}).problems() == []


@pytest.mark.parametrize(("body", "complaint", "cure"), PLANTED.values(), ids=PLANTED)
def test_a_planted_fault_is_named(body, complaint, cure, tmp_path):
    text = f"module top({PORTS});\n{body}\nendmodule"
    (problem,) = problems(text, tmp_path)
    assert problem.startswith("top.sv:2: ")
    assert complaint in problem
    assert problems(text.replace(*cure, 1), tmp_path) == []


def test_a_module_with_no_clock_keeps_its_boundary(tmp_path):
    text = "module top(input logic a_i, output logic y_o); assign y_o = !a_i; endmodule"
    (problem,) = problems(text, tmp_path)
    assert "keep_hierarchy" in problem
    assert problems(f'(* keep_hierarchy = "yes" *) {text}', tmp_path) == []
