"""Tables of procedures, and the microcode's table of schemes."""

import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cruet import find_algorithm
from cruet.hdl.parameters import parameter_words
from cruet.isa.assembler import MICROCODE, AssemblyError, assemble, assemble_file
from cruet.isa.table import members
from cruet.model import Machine

COMMAND, ERROR, ITEM, PARAM = map(members, ("command", "error", "item", "param"))

PROGRAM = """
.kept kind
.shared given, answer
.table kind
work: {cells}
.endtable
.proc main
.out    kind
.local  given, answer
    li      kind, {kind}
    li      given, 40
    li      answer, 0
    call    {callee}
    add     answer, answer, KIND_COLUMNS
    seti    OUTPUT, ITEM_SIGNATURE
    move    output, value[answer], 1
    halt    ERROR_NONE
.endproc
.proc hand_on
.in     given, answer
.out    answer
    jump    work
.endproc
"""
ADDERS = {"add_10": 10, "add_20": 20, "add_30": 30}


def program(cells, kind=0, callee="work"):
    adders = (
        f".proc {name}\n.in given\n.out answer\naddi answer, given, {addend}\nret\n.endproc\n"
        for name, addend in ADDERS.items()
    )
    return PROGRAM.format(cells=", ".join(cells), kind=kind, callee=callee) + "".join(adders)


CELLS = st.lists(st.sampled_from([*ADDERS, "skip", "never"]), min_size=1, max_size=5)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(CELLS.filter(lambda cells: set(cells) != {"never"}), st.sampled_from(["work", "hand_on"]))
def test_the_register_chooses_the_column(cells, callee):
    live = {column: cell for column, cell in enumerate(cells) if cell != "never"}
    for kind in range(-1, len(cells) + 1):
        cell = live.get(kind, live[max(live)])
        machine = Machine(program=assemble(program(cells, kind, callee), check=True))
        answer = 0 if cell == "skip" else 40 + ADDERS[cell]
        assert machine.run(0).outputs[ITEM["SIGNATURE"]] == bytes([answer + len(cells)])


def test_a_row_with_one_procedure_costs_no_test():
    direct = program(["add_20"], callee="add_20").replace("KIND_COLUMNS", "3")
    assert assemble(program(["never", "add_20", "never"])).words == assemble(direct).words


@pytest.mark.parametrize(
    ("cells", "left_out", "complaint"),
    [
        (["skip", "add_20"], "li      given, 40", "add_20 takes 'given'"),
        (["add_10", "skip"], "li      answer, 0", "reads 'answer'"),
    ],
)
def test_the_checker_sees_every_column(cells, left_out, complaint):
    with pytest.raises(AssemblyError, match=complaint):
        assemble(program(cells).replace(left_out, ""), check=True)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (".table r1\nrow: skip", "1: .table has no .endtable"),
        (".table r1\n.endtable", "1: .table has no row"),
        (".table nobody\nrow: skip\n.endtable", "1: 'nobody' is not a kept"),
        (".table r1\nrow: skip\nhalt 0", "3: a row of a .table is"),
        (".table r1\nrow: skip,\n.endtable", "2: a row of a .table is"),
        (".table r1\na: skip\nb: skip, skip\n.endtable", "3: the first row has another"),
        (".table r1\nrow: never, never\n.endtable", "2: every column"),
        (".table r1\nrow: skip, nobody\n.endtable", "2: unknown procedure 'nobody'"),
        (".table r1\nrow: skip\nrow: skip\n.endtable", "3: 'row' is defined twice"),
        (".table r1\nrow: skip\n.endtable\nrow: halt 0", "2: 'row' is defined twice"),
        (".table r1\nrow: skip\n.endtable\ncall row, x=1", "4: .* in .shared names"),
        (".table r1\nrow: skip\n.endtable\nbeqz r2, row", "4: 'row' is a row"),
        ("jump row\n.table r1\nrow: skip\n.endtable", "1: 'row' is a row"),
        ("call row\n.table r1\nrow: skip\n.endtable", "1: 'row' is a row"),
    ],
)
def test_a_mistake_names_its_line(source, message):
    with pytest.raises(AssemblyError, match=f"^source:{message}"):
        assemble(source)


def microcode_with(folder, schemes, cells_of):
    """A copy of the microcode with these schemes' folders, and each row as `cells_of` makes it."""
    shutil.copytree(MICROCODE.parent, folder, dirs_exist_ok=True)
    main, table = folder / "main.s", folder / "schemes.s"
    includes = "".join(f'.include "{scheme}/scheme.s"\n' for scheme in schemes)
    main.write_text(re.sub(r'\.include "\w+/scheme\.s"', "", main.read_text()) + includes)

    def changed(row):
        return f"{row[1]}: {', '.join(cells_of(row[1], row[2].replace(',', ' ').split()))}"

    table.write_text(re.sub(r"(?m)^(\w+):(.*)", changed, table.read_text()))
    return assemble_file(main, check=True)


@pytest.mark.parametrize(("column", "scheme"), [(0, "uov"), (1, "mayo")])
def test_a_scheme_needs_nothing_of_another_and_common_nothing_of_either(tmp_path, column, scheme):
    def alone(_, cells):
        return ["fault" if cells[column] == "never" else cells[column]]

    folders = {line.folder.name for line in microcode_with(tmp_path, [scheme], alone).lines}
    assert folders == {"", "common", scheme}


def test_a_third_scheme_is_a_folder_and_a_column(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/scheme.s").write_text(
        """
        .group configuration, twice_n
        .proc toy_configure
        .out    configuration
            add     twice_n, n, n
            call    count_cells
            ret
        .endproc
        .proc toy_sign
            seti    OUTPUT, ITEM_SIGNATURE
            move    output, value[twice_n], 1
            halt    ERROR_NONE
        .endproc
        """
    )
    toy = {"configure_scheme": "toy_configure", "sign_message": "toy_sign"}
    toy |= {"write_constants": "skip", "choose_placement": "skip"}
    three = microcode_with(
        tmp_path, ["uov", "toy"], lambda row, cells: [cells[0], cells[0], toy.get(row, "never")]
    )
    machine, words = Machine(program=three), parameter_words(find_algorithm("uov-r3-Ip-pkc-skc"))

    def load(scheme):
        words[PARAM["SCHEME"]] = scheme
        machine.write_parameters(words)
        return machine.run(COMMAND["LOAD_SECRET"], {ITEM["SECRET_KEY"]: bytes(32)}).error

    assert (load(3), load(2)) == (ERROR["PARAMETERS"], ERROR["NONE"])
    assert machine.run(COMMAND["SIGN"]).outputs[ITEM["SIGNATURE"]] == bytes([2 * words[PARAM["N"]]])
