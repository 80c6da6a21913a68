"""Procedures, the allocation of their registers, regions, and the checker."""

import random

import pytest

from cruet.isa.assembler import MICROCODE, AssemblyError, assemble, assemble_file
from cruet.isa.table import symbols
from cruet.model import Machine
from cruet.paths import ROOT

SIGNATURE = symbols()["ITEM_SIGNATURE"]

SQUARES = """
.kept three
.shared total
.region FIRST, 8
.layout one
.region SECOND, 8
.layout another
.region THIRD, 4, SECOND
    jump    main
.proc square
.in     x
.out    y
    mul     y, x, x
    ret
.endproc
.proc add_square
.in     x, total
.out    total
    call    square, x=x
    add     total, total, square.y
    ret
.endproc
.proc main
.out    three
.local  total, left
    li      three, 3
    li      total, THIRD_END
    li      left, 4
.next:
    call    add_square, x=left
    loop    left, .next
    seti    OUTPUT, ITEM_SIGNATURE
    move    output, value[total], three
    halt    ERROR_NONE
.endproc
"""


def result_of(source):
    outcome = Machine(program=assemble(source, check=True)).run(0)
    return int.from_bytes(outcome.outputs[SIGNATURE], "little")


def test_procedures_pass_values():
    assert result_of(SQUARES) == 12 + 16 + 9 + 4 + 1


def test_the_microcode_and_the_examples_keep_the_rules():
    for path in (MICROCODE, *(ROOT / "examples").glob("*.s")):
        assert assemble_file(path, check=True).words


@pytest.mark.parametrize(
    ("old", "new", "blamed", "complaint"),
    [
        ("li      left, 4", "clear", "call    add_square", "reads 'left'"),
        ("li      total, THIRD_END", "clear", "call    add_square", "add_square takes 'total'"),
        ("li      three, 3", "clear", "value[total]", "reads 'three', which nothing has set"),
        ("square, x=x", "square", "call    square", "square takes 'square.x'"),
        ("mul     y, x, x", "mul x, x, x", "    ret", "returns 'y'"),
        ("y, x, x", "y, x, x\nli three, 4", "li three", "square overwrites 'three'"),
        ("y, x, x", "y, x, x\nli r60, 4", "li r60", "square overwrites 'r60'"),
        (".out    total", "", "add     total", "add_square overwrites 'total'"),
        (".out    y", ".out y, three\nli three, 4", "call    square", "add_square overwrites"),
        (".out    total", ".local total", "call    add_square", "a call has overwritten"),
        ("THIRD, 4, SECOND", "THIRD, 4, FIRST_END - 1", "THIRD, 4", "THIRD overlaps FIRST"),
        (".layout another", "", "THIRD, 4", "THIRD overlaps SECOND"),
    ],
)
def test_the_checker_names_the_line(old, new, blamed, complaint):
    source = SQUARES.replace(old, new)
    number = source[: source.index(blamed)].count("\n") + 1
    assert assemble(source).words
    with pytest.raises(AssemblyError, match=f"source:{number}: .*{complaint}"):
        assemble(source, check=True)


@pytest.mark.parametrize("after", ["", "li r2, 1", "addi r2, r2, 1"])
def test_a_numbered_register_must_be_set_too(after):
    with pytest.raises(AssemblyError, match="source:2: reads 'r2'"):
        assemble(f"halt 0\naddi r1, r2, 1\n{after}\nhalt 0", check=True)


def test_a_numbered_register_may_be_set_by_another_operation_or_a_routine():
    source = "jump wipe\ncall r9, sub\nadd r3, r1, r2\nhalt 0\nsub: li r2, 1\nret r9\n"
    assert assemble(source + "wipe: call r9, sub\nli r1, 1\nhalt 0", check=True).words
    reader = "jump wipe\nmov r3, r1\ncall r9, sub\nhalt 0\nsub: ret r9\n"
    assert assemble(reader + "wipe: call r9, sub\nli r1, 1\nhalt 0", check=True).words


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (".proc p\ncall p\nret\n.endproc", "p reaches itself"),
        (".proc p\nclear\n.endproc", "runs on past"),
        ("clear\n.proc p\nret\n.endproc", "runs on past"),
        (".proc p\nret", "no .endproc"),
        (".endproc", "no .proc"),
        (".proc p\n.endproc", "no instruction"),
        (".local x", "inside a .proc"),
        ("call nobody", "unknown procedure"),
        ("jump p + 1\n.proc p\nclear\nret\n.endproc", "entered at its start"),
        ("li p.x, 1\nhalt 0\n.proc p\n.local x\nret\n.endproc", "no input or output 'x'"),
        (".shared x\n.proc p\nli x, 1\nret\n.endproc", "unknown register 'x'"),
        (".macro m\n.local x\n.endm\n.proc p\n.local x\nm\nret\n.endproc", "named twice"),
        (".region BIG, SCALAR_BYTES + 1", "does not fit"),
        (".proc p\nclear\n.fall_into p\n.endproc", "names the one that comes next"),
        (".proc p\n.fall_into q\nret\n.endproc\n.proc q\nret\n.endproc", "ends a procedure"),
        ("clear\n.fall_into q\n.proc q\nret\n.endproc", "ends a procedure"),
        (".proc p\n.fall_into q\n.endproc\n.proc q\nret\n.endproc", "no instruction"),
        (".kept x\n.group x, y", "named twice"),
        (".group g, x\n.proc p\n.in g\nret\n.endproc", "only .out takes a group"),
        (".declassify\nclear", "needs a reason"),
    ],
)
def test_a_mistake_in_structure(source, message):
    with pytest.raises(AssemblyError, match=rf"^source:\d: .*{message}"):
        assemble(source)


FALLING = """
.shared total
.proc main
.local  total
    call    first, total=5
    call    second
    seti    OUTPUT, ITEM_SIGNATURE
    move    output, value[total], 1
    halt    ERROR_NONE
.endproc
.proc first
.in     total
.out    total
    bge     total, 9, .large
    addi    total, total, 10
.large:
    .fall_into second
.endproc
.proc second
.in     total
.out    total
    add     total, total, total
    ret
.endproc
"""


@pytest.mark.parametrize(("total", "result"), [(5, 60), (9, 36)])
def test_falling_into_a_procedure_is_a_jump_that_takes_no_word(total, result):
    falling = FALLING.replace("total=5", f"total={total}")
    jumping = falling.replace(".fall_into", "jump")
    assert result_of(falling) == result_of(jumping) == result
    assert len(assemble(falling).words) == len(assemble(jumping).words) - 1


def test_the_checker_follows_a_fall():
    with pytest.raises(AssemblyError, match=r"source:17: second takes 'second\.more'"):
        assemble(FALLING.replace(".proc second", ".proc second\n.in more"), check=True)


def test_a_group_covers_what_joins_it_later():
    source = """
        .group sizes, width
        .proc outer
        .out    sizes
            li      width, 1
            jump    inner
        .endproc
        .group sizes, height
        .proc inner
        .out    height
            li      height, 2
            ret
        .endproc
    """
    assert assemble(source, check=True).words
    with pytest.raises(AssemblyError, match="outer overwrites 'height'"):
        assemble(source.replace(".group sizes, height", ".kept height"), check=True)


def test_registers_run_out_only_when_all_are_needed_at_once():
    def program(names):
        lines = [f"li {name}, 1" for name in names] + [f"wait_mac {name}" for name in names]
        return "\n".join([".proc p", f".local {', '.join(names)}", *lines, "halt 0", ".endproc"])

    assert max(assemble(program([f"x{i}" for i in range(63)])).registers.values()) == 63
    with pytest.raises(AssemblyError, match="no register is left"):
        assemble(program([f"x{i}" for i in range(64)]))


@pytest.mark.parametrize("seed", range(20))
def test_allocation_keeps_every_value(seed):
    """Random procedures that call each other, against Python's sums."""
    source, lines, functions = random.Random(seed), [], []
    for number in range(8):
        body, values = ["mov v0, argument"], {"v0": lambda x: x}
        for name in (f"v{index}" for index in range(1, 7)):
            (a, of_a), (b, of_b) = (source.choice(list(values.items())) for _ in range(2))
            if number and source.random() < 0.3:
                callee = source.randrange(number)
                call = [f"li which, p{callee}", f"dispatch which, p{callee}"]
                body += [f"mov argument, {a}", *source.choice([call, [f"call p{callee}"]])]
                body += [f"add {name}, answer, {b}"]
                values[name] = lambda x, f=functions[callee], a=of_a, b=of_b: f(a(x)) + b(x)
            else:
                body += [f"sub {name}, {a}, {b}", f"addi {name}, {name}, {number + 1}"]
                values[name] = lambda x, a=of_a, b=of_b, c=number + 1: a(x) - b(x) + c
        head = [f".proc p{number}", ".in argument", ".out answer"]
        lines += [*head, f".local argument, which, {', '.join(values)}", *body]
        lines += ["add answer, v6, v3", "ret", ".endproc"]
        functions.append(lambda x, v=values: v["v6"](x) + v["v3"](x))
    main = """
        .shared argument, answer
        jump main
        .proc main
        .local argument, answer, three
            call p7, argument=5
            li three, 3
            seti OUTPUT, ITEM_SIGNATURE
            move output, value[answer], three
            halt 0
        .endproc
    """
    assert result_of(main + "\n".join(lines)) == functions[-1](5) % 2**24
