"""The generated structures, beside what cffi makes of protocol.h."""

import random

import pytest

from cruet.errors import DeviceError
from cruet.hdl.registers import register_map
from cruet.link import protocol
from cruet.link.structure import Structure
from scripts.generate import protocol as generator

FFI, C_TYPES = generator.declarations(generator.HEADER.read_text())
STRUCTURES = [each.cname for each in C_TYPES if each.kind == "struct"]


def assert_same(ours, theirs):
    for name, _ in FFI.typeof(ours.C_TYPE).fields:
        value, expected = getattr(ours, name), getattr(theirs, name)
        if isinstance(value, Structure):
            assert_same(value, expected)
        elif isinstance(value, str):
            assert value.encode() == FFI.string(expected)
        else:
            assert value == type(value)(expected)


@pytest.mark.parametrize("c_type", STRUCTURES)
def test_a_structure_is_laid_out_as_in_c(c_type):
    kind, size = getattr(protocol, generator.class_name(c_type)), FFI.sizeof(c_type)
    data = bytes(random.Random(0).choices(range(1, 128), k=size))
    ours = kind.unpack(b"?" + data + b"what a later revision adds", 1)
    assert_same(ours, FFI.from_buffer(f"{c_type} *", data))
    assert ours.pack() == data
    assert kind().pack() == bytes(kind.SIZE) == bytes(size)
    with pytest.raises(DeviceError, match=f"too short for a {c_type}"):
        kind.unpack(data[:-1])


@pytest.mark.parametrize("name", generator.CORE_REGISTERS)
def test_a_register_has_the_fields_of_the_map(name):
    kind, register = getattr(protocol, f"Core{name.title()}"), register_map().registers[name]
    for bit in range(32):
        assert kind.of(1 << bit)._asdict() == register.unpack(1 << bit)


def test_a_value_that_is_too_long_is_not_cut():
    with pytest.raises(ValueError, match="65 bytes do not fit"):
        protocol.SlotStore(seed=bytes(65)).pack()


def test_no_repr_shows_a_secret():
    assert "1234" not in repr(protocol.SealTerms(pin=b"1234"))


def test_the_generator_refuses_padding():
    fields = "typedef struct { uint8_t a; uint32_t b; } padded_t;"
    header = f"// BEGIN DECLARATIONS\n{fields}\n// END DECLARATIONS"
    with pytest.raises(ValueError, match="padded_t has padding"):
        list(generator.protocol_module(header))
