"""Check the arguments of the public API against their annotations.

Every verb passes through here. Importing typeguard or beartype would take `cruet verify` past its
limit of twice the time of `python -c 'import click, cffi'`.
"""

import functools
import inspect
import io
from collections.abc import Callable
from types import UnionType
from typing import Any, BinaryIO, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

#: The types that others can stand in for.
_STAND_INS: dict[object, Callable[[Any], bool]] = {
    Any: lambda value: True,
    BinaryIO: lambda value: hasattr(value, "read") and not isinstance(value, io.TextIOBase),
    bool: lambda value: value is None or value in (False, True),
    bytes: lambda value: isinstance(value, bytes) or _is_buffer(value),
    float: lambda value: hasattr(value, "__float__"),
    int: lambda value: hasattr(value, "__index__"),
}

_BINARY_FILES = (io.BufferedReader, io.BytesIO, io.FileIO)


def typechecked(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Raise a TypeError that names any argument of the wrong type."""
    signature = functools.cache(lambda: inspect.signature(function))

    @functools.wraps(function)
    def checked(*positional: _Parameters.args, **named: _Parameters.kwargs) -> _Result:
        parameters = signature().parameters
        for name, value in (*zip(parameters, positional, strict=False), *named.items()):
            each = parameters.get(name)
            if each and each.annotation is not each.empty and each.kind != each.VAR_POSITIONAL:
                check_type(name, value, each.annotation)
        return function(*positional, **named)

    return checked


def check_type(name: str, value: object, annotation: Any) -> None:
    type_check(name, annotation)(value)


def type_check(name: str, annotation: Any) -> Callable[[object], None]:
    """`check_type` for many values, since taking the annotation apart is most of its work."""
    is_union = get_origin(annotation) in (Union, UnionType)
    kinds = [_plain(each) for each in (get_args(annotation) if is_union else [annotation])]
    fitting_types = {*kinds, *(_BINARY_FILES if BinaryIO in kinds else ())}

    def check(value: object) -> None:
        if type(value) not in fitting_types and not any(_fits(value, kind) for kind in kinds):
            wanted = " or ".join(_name(kind) for kind in kinds)
            raise TypeError(f"{name} must be {wanted}, not {_name(type(value))}")

    return check


def _plain(annotation: Any) -> Any:
    """`list[int]` gives `list`. What is inside a container is not checked."""
    origin = get_origin(annotation)
    return type(get_args(annotation)[0]) if origin is Literal else origin or annotation


def _fits(value: object, kind: Any) -> bool:
    if kind in _STAND_INS:
        return _STAND_INS[kind](value)
    return not isinstance(kind, type) or isinstance(value, kind)


def _is_buffer(value: Any) -> bool:
    try:
        memoryview(value).release()
    except TypeError:
        return False
    return True


def _name(kind: Any) -> str:
    return {BinaryIO: "a binary file", type(None): "None"}.get(kind) or str(kind.__name__)
