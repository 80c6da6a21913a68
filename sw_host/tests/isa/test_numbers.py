"""Numbers in the place of registers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cruet.isa.assembler import AssemblyError, assemble
from cruet.isa.disassembler import disassemble
from cruet.isa.table import instruction_set, symbols
from cruet.model import Machine

SIGNATURE = symbols()["ITEM_SIGNATURE"]


def listing(source):
    return [disassemble(word) for word in assemble(source).words]


@pytest.mark.parametrize("name", instruction_set().definitions)
def test_every_register_that_is_only_read_may_be_a_number(name):
    definition = instruction_set().definitions[name]

    def source(read):
        def spelled(operand):
            if operand.address:
                return f"scalars[{read}]"
            if operand.kind == "register":
                return "r9" if definition.writes_d and operand.field.name == "d" else read
            enum = instruction_set().enums.get(operand.kind)
            return enum.members[0].name if enum else "0"

        return f"{name} {', '.join(map(spelled, definition.operands))}"

    assert listing(source("0")) == listing(source("zero"))
    loads = "li r1, 7\n" * (source("7") != source("0"))
    assert listing(source("7")) == listing(loads + source("r1"))


def test_what_a_number_costs():
    source = """
        .equ NONE, 0
        .reg r5, unit
        .holds unit, 1
        wait_mac NONE
        wait_fill 3 - 2
        shape 4, LATER + 1
        seti TEST, 4
        .equ LATER, 8
    """
    assert listing(source) == [
        "wait_mac r0",
        "wait_fill r5",
        "addi r1, r0, 4",
        "addi r2, r0, 9",
        "shape r1, r2",
        "set TEST, r0, 4",
    ]


def test_a_register_goes_before_a_constant_of_its_name():
    assert listing(".equ size, 0\n.reg r7, size\nwait_mac size") == ["wait_mac r7"]


def test_a_label_leads_to_the_load_and_a_reason_to_the_instruction():
    program = assemble("clear\nagain:\n.declassify why\nmove output, scalars[8], 2\njump again")
    assert (program.labels["again"], program.declassified) == (1, {3: "why"})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("add 1, r2, r3", "'1' must be a register here"),
        ("loop 3, start", "'3' must be a register here"),
        ("li NOTES, 3", "'NOTES' is a constant"),
        ("wait_mac LATER\n.equ LATER, 2", "'LATER' is a constant"),
        ("wait_mac 16384", "out of range"),
        ("wait_mac r1 + 1", "unknown name 'r1'"),
        ("wait_mac start", "unknown register 'start'"),
        ("move scalars[], input, 1", "unknown sink"),
        ("move sponge[4], input, 1", "sponge takes no"),
        ("beqz r1, HERE + 2\nwait_mac 2\nhalt 0", "lands between"),
        ("wait_mac NOTES\n.reg r1, NOTES", "later a register too"),
        (".holds nobody, 1", "not a kept or numbered register"),
        (".holds r1, 0", "another holds 0"),
        (".holds zero, 1", "holds a number already"),
    ],
)
def test_a_mistake_names_its_line(source, message):
    with pytest.raises(AssemblyError, match=f"^source:2: .*{message}"):
        assemble(f"start:\n{source}")


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("li r1, 2", "'r1' holds 1"),
        ("addi r1, r1, 1", "'r1' holds 1"),
        ("clear", "reads 'r1', which nothing has set"),
    ],
)
def test_the_checker_holds_a_register_to_its_number(setting, complaint):
    source = ".holds r1, 1\n{}\nwait_mac 1\nhalt 0"
    assert assemble(source.format("li r1, 1"), check=True).words
    with pytest.raises(AssemblyError, match=complaint):
        assemble(source.format(setting), check=True)


NAMES = ("a", "b", "c")
READ = st.sampled_from(NAMES) | st.integers(-2, 2) | st.integers(-(2**14), 2**14 - 1)
STEP = st.tuples(st.sampled_from(["add", "sub", "min"]), st.sampled_from(NAMES), READ, READ)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(STEP, max_size=8), st.booleans())
def test_loading_a_number_disturbs_no_value(steps, in_procedure):
    values = dict(zip(NAMES, (3, 5, 7), strict=True))
    lines = [f"li {name}, {value}" for name, value in values.items()]
    for verb, result, *reads in steps:
        x, y = (values.get(each, each) for each in reads)
        values[result] = {"add": x + y, "sub": x - y, "min": min(x, y)}[verb]
        lines.append(f"{verb} {result}, {reads[0]}, {reads[1]}")
    lines += ["seti OUTPUT, ITEM_SIGNATURE", *(f"move output, value[{n}], 3" for n in NAMES)]
    head = r"""
        .macro min, result, x, y
            blt \x, \y, @less
            mov \result, \y
            jump @done
        @less: mov \result, \x
        @done:
        .endm
    """
    head += ".proc main\n.local a, b, c" if in_procedure else ".reg r1, a, b, c"
    source = "\n".join([head, *lines, "halt 0", ".endproc" * in_procedure])
    sent = Machine(program=assemble(source, check=True)).run(0).outputs[SIGNATURE]
    assert sent == b"".join((values[name] % 2**24).to_bytes(3, "little") for name in NAMES)
