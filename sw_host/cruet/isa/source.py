"""Lines of microcode source, and the expressions in them."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cruet.errors import UsageError

MAX_SOURCE_BYTES = 10**7

_OPERATORS: Mapping[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


class AssemblyError(UsageError):
    """The source is not a program. The message names the file and the line."""


@dataclass(frozen=True)
class Line:
    """`folder` is where the file lies, seen from the program's main file."""

    path: Path
    number: int
    text: str
    folder: Path = Path()

    def __str__(self) -> str:
        return f"{(self.folder / self.path.name).as_posix()}:{self.number}"


@contextmanager
def blaming(line: Line) -> Iterator[None]:
    """Turn a ValueError into an AssemblyError at `line`."""
    try:
        yield
    except ValueError as error:
        raise AssemblyError(f"{line}: {error}") from None


def split_operands(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")] if text.strip() else []


def is_name(text: str) -> bool:
    """Whether an operand is one name, such as `rank` or `solve.rank`, and so may be a register."""
    return re.fullmatch(r"(?!\d)[\w.]*", text) is not None


def evaluate(text: str, names: Mapping[str, int]) -> int:
    if label := re.search(r"@\w+", text):
        raise ValueError(f"{label[0]!r} is not a label of the macro that uses it")

    def value(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.Name(id=name):
                raise ValueError(f"unknown name {name.replace('__', '.')!r}")
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return -value(inner)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value(left), value(right))
        raise SyntaxError

    try:
        return value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ZeroDivisionError, RecursionError):
        raise ValueError(f"{text!r} is not a number") from None


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    return decode_source(data, str(path))


def decode_source(data: bytes, name: str) -> str:
    if len(data) > MAX_SOURCE_BYTES:
        raise UsageError(f"{name} is too large to be microcode")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{name} is not UTF-8 text") from None
