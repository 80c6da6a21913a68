"""Random programs that keep to the machine's rules, and end by sending all that they computed."""

import random

from cruet.isa.assembler import assemble
from cruet.isa.table import symbols
from cruet.model import Machine, MissingWaitError
from sim.benches.core import PROLOGUE, Item

PITCH, NOTES = symbols()["COLUMN_PITCH"], symbols()["NOTES"]
SCALAR_PITCH = symbols()["SCALAR_PITCH"]
OPERANDS, RESULTS, CELLS, SCALARS = 0, 64, 128, 512  # a mac reads below RESULTS and writes above
COLUMN_TERMS, COLUMN_WIDTH = 10, 8
DATA_REGISTERS = [f"r{number}" for number in range(10, 18)]


def between(low, high):
    return random.randint(low, high)


def immediate():
    return between(-(2**14), 2**14 - 1)


def some(*flags):
    return "".join(f".{flag}" for flag in flags if random.getrandbits(1))


class Generator:
    def __init__(self, nibbles, size):
        self.nibbles, self.size = nibbles, size
        self.lines, self.input = [], b""
        self.emit(f"seti NIBBLES, {int(nibbles)}", f"seti WIDTH, {size << nibbles}")
        self.emit(f"seti FOUR_ROUNDS, {between(0, 1)}", "seti OUTPUT, ITEM_SIGNATURE")
        self.emit(f"seti POLY_LOW, {immediate()}", f"seti POLY_HIGH, {between(0, 15)}")
        self.emit("open ITEM_MESSAGE", "clear")
        self.emit(*(f"li {name}, {between(-9999, 9999)}" for name in DATA_REGISTERS))
        for note in range(NOTES):
            self.call("exchange zero, {}, {}", note, between(0, 255))
        self.call("move scalars[{}], value[zero], {}", 0, SCALARS + 64)
        self.from_input("move sponge, input, {}", 9)
        self.emit("pad")
        self.call("move scalars[{}], sponge, {}", 0, SCALARS)
        self.rekey()
        self.call("fill {}, {}, {}", 0, 0, CELLS)
        for term in range(1, COLUMN_TERMS):
            self.call("fill {}, {}, {}", term * PITCH, 1000 * term, COLUMN_WIDTH)

    def emit(self, *lines):
        self.lines += lines

    def call(self, template, *values):
        self.emit(*(f"li r{number}, {value}" for number, value in enumerate(values, 1)))
        self.emit(template.format(*(f"r{number + 1}" for number in range(len(values)))))

    def from_input(self, template, *values, length=None):
        self.input += random.randbytes(length or values[-1])
        self.call(template, *values)

    def arithmetic(self):
        for _ in range(6):
            d, a, b = (random.choice([*DATA_REGISTERS, "zero"]) for _ in range(3))
            self.emit(
                random.choice(
                    [
                        f"{random.choice(['add', 'sub', 'mul'])} {d}, {a}, {b}",
                        f"{random.choice(['addi', 'andi'])} {d}, {a}, {immediate()}",
                        f"shri {d}, {a}, {between(0, 15)}",
                        f"{random.choice(['beq', 'bne', 'blt', 'bge'])} {d}, {a}, HERE + 2",
                        f"jal {d}, zero, HERE + 2",
                        f"get {d}, {random.choice(['ANY', 'FOLD', 'FOLD_ANY', 'SPONGE', 'CELLS'])}",
                    ]
                )
            )
        self.emit("mov zero, zero", f"li r1, {between(1, 4)}")  # a branch may skip the first
        self.emit(f"addi {d}, {d}, 77", "loop r1, HERE - 1")
        self.call(f"exchange {a}, {{}}, {b}", between(0, NOTES - 1))

    def mac(self):
        count, shape = between(1, 6), random.choice(["", ".shrink", ".grow", ".shrink.packed"])
        flags = shape + some("acc", *["horner"] * self.nibbles)
        length = between(count, 10) if "shrink" in shape else between(0, 20)
        cells, step = between(OPERANDS, 7), between(0, 5)
        if "packed" not in shape and random.random() < 0.25:
            flags, cells, step = flags + ".column", between(0, 2), between(0, 1)
            length = min(length, COLUMN_TERMS - count * ("grow" in shape))
        if self.nibbles and "acc" in flags:
            flags += some("shift")
        rounds, d_step = between(1, 3), between(1, 5)
        if count * d_step * rounds <= CELLS - 100:
            flags += some("nested")
        self.emit(f"seti SHIFT, {between(0, 21)}", f"seti ROUNDS, {rounds}")
        self.call(
            "nest {}, {}, {}",
            count * d_step,
            between(0, 1) * ("column" not in flags),
            between(0, 9),
        )
        self.call("shape {}, {}", count, length)
        self.call("steps {}, {}, {}", d_step, step, between(0, 30))
        self.call(f"mac{flags} {{}}, {{}}, {{}}", between(RESULTS, 100), cells, between(0, 300))

    def copy_result_back(self):
        self.call("shape {}, {}", 2, between(1, 12))
        self.call("steps {}, {}, {}", 1, 1, 1)
        self.call("mac {}, {}, {}", between(0, 20), between(RESULTS, 100), between(0, 300))

    def fill(self):
        self.emit(f"seti GAP, {between(6 * self.size, 9999)}")
        self.call("steps {}, {}, {}", between(1, 9), 0, 0)
        operands = between(0, 70), between(0, 16000), between(1, 6)
        self.call(f"fill{some('stepped', 'column')} {{}}, {{}}, {{}}", *operands)

    def rekey(self):
        self.call("move aes, scalars[{}], {}", between(0, 300), random.choice([16, 32]))

    def solve(self):
        first, unknowns = between(0, 100), between(1, 26)
        if random.getrandbits(1):  # a column with no pivot
            self.call("move cells[{}], value[zero], {}", first + between(0, unknowns), self.size)
        self.call("solve {}, {}, {}", between(0, 300), first, unknowns)
        self.emit(f"get {random.choice(DATA_REGISTERS)}, RANK")
        self.call("fill {}, {}, {}", first, between(0, 9999), unknowns + 1)

    def move(self):
        source = random.choice(["scalars", "cells", "sponge", "state", "input"])
        sinks = ["scalars", "cells", "test", "output"]
        sink = random.choice(sinks + ["sponge", "state"] * (source not in ("sponge", "state")))
        flags = some("elements", "records")
        if source == sink and source != "input":
            flags = flags.removesuffix(".records")
        flags += some("joined") * (sink == "test")
        halved = self.nibbles and "elements" in flags
        length = between(1, (self.size << halved) if source == "cells" else 90)
        if sink == "cells":  # all of it, so that no byte is undefined
            length = (self.size << halved) - between(0, halved)
        records = between(1, 3) if "records" in flags else 1
        if source == "input":
            self.input += random.randbytes(records * (length + halved >> halved))
        self.call("shape {}, {}", records, 0)
        self.call("steps {}, {}, {}", between(1, 5), between(0, 5), 0)
        to, start = between(100, 110), between(0, 9)
        ends = (
            f"{end}[{register}]" if end in ("scalars", "cells") else end
            for end, register in ((sink, "r1"), (source, "r2"))
        )
        self.call(
            f"move{flags} {', '.join(ends)}, r3", to + 100 * (sink == "scalars"), start, length
        )

    def move_to_column(self):
        source = random.choice(["scalars[r2]", "cells[r2]", "sponge", "state"])
        to, length, records = between(2 * SCALARS, 3 * SCALARS), between(1, 20), between(1, 3)
        length = min(length, self.size)
        self.call("move scalars[{}], value[zero], {}", to - 8, length * SCALAR_PITCH + 16)
        self.call("shape {}, {}", records, 0)
        self.call("steps {}, {}, {}", 1, between(0, 5), 0)
        self.call(
            f"move.records{some('elements')} column[r1], {source}, r3", to, between(0, 9), length
        )
        self.call("shape {}, {}", length, 0)
        self.call("steps {}, {}, {}", 0, SCALAR_PITCH, 0)
        self.call("move.records output, scalars[{}], {}", to - 1, records + 2)

    def sponge(self):
        self.emit(
            random.choice(
                ["pad", "pad", "clear", "seti TEST, 0", f"seti POSITION, {between(0, 136)}"]
            )
        )
        self.call(f"move sponge, value[{random.choice(DATA_REGISTERS)}], {{}}", between(1, 3))

    def finish(self):
        self.input += random.randbytes(between(0, 150))
        self.call("move sponge, piece, {}", between(1, 150))
        self.emit("move sponge, message, zero", "close", "pad")
        self.call("move output, sponge, {}", 16)
        self.call("shape {}, {}", CELLS, 0)
        self.call("steps {}, {}, {}", 0, 1, 0)
        self.call("move.records output, cells[zero], {}", self.size)
        self.call("move output, scalars[zero], {}", SCALARS)
        self.emit("li r1, 3", *(f"move output, value[{name}], r1" for name in DATA_REGISTERS))
        self.emit("end", "halt ERROR_NONE")


def random_program(build, nibbles, size, steps=60):
    """The source, its input and the model's outcome. It waits only where the model demands."""
    generator = Generator(nibbles, size)
    weights = {"arithmetic": 2, "mac": 8, "copy_result_back": 2, "fill": 4, "rekey": 1}
    weights |= {"solve": 1, "move": 6, "move_to_column": 1, "sponge": 1}
    for name in random.choices(list(weights), list(weights.values()), k=steps):
        getattr(generator, name)()
    generator.finish()
    lines = generator.lines
    while True:
        source = "\n".join(lines)
        try:
            machine = Machine(build, assemble(PROLOGUE + source))
            outcome = machine.run(1, {Item.MESSAGE: generator.input})
        except MissingWaitError as error:
            at = error.line.number - 2
            lines[at:at] = [f"li r9, {error.unfinished}", f"{error.wait} r9"]
        else:
            return source, generator.input, outcome
