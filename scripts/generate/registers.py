"""Write the RTL package, the C header and the reference page of the register map."""

from collections.abc import Iterator
from pathlib import Path

from cruet import paths
from cruet.hdl.registers import Field, Register, RegisterMap, Symbol, register_map
from scripts import markdown

NOTICE = "Generated from rtl/registers.toml by `make registers`. Do not edit."

INTRODUCTION = """\
`cruet_core` has 32-bit registers on an AXI4-Lite port with {regs.address_bits} address bits.
[Integrating the core](integration.md) shows the order in which to use them.

Write whole words. A write gets `SLVERR`, and changes nothing, if a byte strobe is low, if the
register is read-only or not listed, or if it is refused as described below. Spare bits and
addresses read as 0. Counters wrap, and are final once `busy` is 0.
"""

PARAMETERS = """\
{regs.parameter_count} words of {regs.parameter_bits} bits describe the instance. Word i is \
the register at {regs.parameter_base:#x} + 4 i.
Words not listed are reserved. Writes are refused while the core is busy. A key is bound to the
parameters that it was loaded under, so any write sets `key` to `NONE`. `KEYGEN`, `LOAD_SECRET`
and `LOAD_PUBLIC` check the values.
"""

BRIDGE = """\
`cruet_bridge` is optional. It lets a processor work both streams through a second AXI4-Lite port,
under the same rules.
"""

QUEUES = """\
`cruet_core_queued` has these at {BRIDGE_OFFSET:#x}, in place of the bridge. Output is still \
waiting here when
`busy` falls. Input that the core has not taken when its item closes is dropped.
"""


def blocks(regs: RegisterMap) -> dict[str, dict[str, Register]]:
    """Each block's registers, by the prefix of their names."""
    return {"reg": regs.registers, "bridge": regs.bridge, "queue": regs.queues}


def sv_enum(name: str, bits: int, members: dict[str, int]) -> Iterator[str]:
    yield f"  typedef enum logic [{bits - 1}:0] {{"
    yield ",\n".join(f"    {member} = {bits}'h{value:x}" for member, value in members.items())
    yield f"  }} {name}_e;\n"


def sv_struct(register: Register) -> Iterator[str]:
    def vector(width: int) -> str:
        return "logic" if width == 1 else f"logic [{width - 1}:0]"

    yield "  typedef struct packed {"
    top = 32
    for field in reversed(register.fields):
        if (end := field.low + field.width) < top:
            yield f"    {vector(top - end)} spare{end};"
        yield f"    {f'{field.enum}_e' if field.enum else vector(field.width)} {field.name};"
        top = field.low
    yield f"  }} {register.name.lower()}_reg_t;\n"


def sv_package(regs: RegisterMap) -> Iterator[str]:
    yield f"// {NOTICE}\n\npackage cruet_regs_pkg;\n"
    sizes = {
        "ADDRESS_BITS": regs.address_bits,
        "PARAMETER_BASE": regs.parameter_base,
        "PARAMETER_COUNT": regs.parameter_count,
        "PARAMETER_BITS": regs.parameter_bits,
    }
    yield "  // verilator lint_off UNUSEDPARAM"
    for name, value in (sizes | regs.constants).items():
        yield f"  localparam int unsigned CORE_{name} = 'h{value:x};"
    yield "  // verilator lint_on UNUSEDPARAM\n"
    yield f"  typedef logic [{regs.address_bits - 1}:0] address_t;\n"
    for prefix, registers in blocks(regs).items():
        offsets = {f"{prefix.upper()}_{name}": entry.offset for name, entry in registers.items()}
        yield from sv_enum(f"{prefix}_address", regs.address_bits, offsets)
    for name, enum in regs.enums.items():
        members = {f"{name.upper()}_{member.name}": member.value for member in enum.members}
        yield from sv_enum(name, enum.bits, members)
    for register in (regs.registers | regs.bridge | regs.queues).values():
        if register.fields:
            yield from sv_struct(register)
    yield "endpackage"


def c_enum(name: str, members: list[Symbol]) -> Iterator[str]:
    yield "\ntypedef enum {"
    yield from (f"    CRUET_CORE_{name.upper()}_{m.name} = {m.value}," for m in members)
    yield f"}} cruet_core_{name};"


def c_header(regs: RegisterMap) -> Iterator[str]:
    yield f"/* {NOTICE} */\n\n#ifndef CRUET_CORE_REGS_H\n#define CRUET_CORE_REGS_H\n"
    yield from (f"#define CRUET_CORE_{name} {value:#x}u" for name, value in regs.constants.items())
    yield f"#define CRUET_CORE_PARAMETER_COUNT {regs.parameter_count}u"
    yield f"#define CRUET_CORE_REG_PARAMETER(index) ({regs.parameter_base:#x}u + 4u * (index))"
    block_of = {name: prefix.upper() for prefix, each in blocks(regs).items() for name in each}
    for name, register in (regs.registers | regs.bridge | regs.queues).items():
        block = block_of[name]
        yield f"\n#define CRUET_CORE_{block}_{name} {register.offset:#04x}u"
        for field in register.fields:
            yield f"#define CRUET_CORE_{name}_{field.name.upper()}_SHIFT {field.low}"
            yield f"#define CRUET_CORE_{name}_{field.name.upper()}_MASK {field.mask:#010x}u"
    for name, enum in regs.enums.items():
        yield from c_enum(name, enum.members)
    yield from c_enum("parameter", list(regs.parameters.values()))
    yield "\n#endif"


def field_row(field: Field) -> list[object]:
    bits = f"{field.low + field.width - 1}:{field.low}" if field.width > 1 else field.low
    values = f" ([{field.enum}](#{field.enum}-values))" if field.enum else ""
    return [bits, f"`{field.name}`", field.doc + values]


def symbol_table(heading: str, symbols: list[Symbol]) -> Iterator[str]:
    rows = ([symbol.value, f"`{symbol.name}`", symbol.doc] for symbol in symbols)
    yield from markdown.table([heading, "name", "meaning"], rows).splitlines()


def register_tables(registers: dict[str, Register]) -> Iterator[str]:
    rows = ([f"{r.offset:#04x}", f"`{name}`", r.access, r.doc] for name, r in registers.items())
    yield from markdown.table(["offset", "name", "access", "meaning"], rows).splitlines()
    for name, register in registers.items():
        if register.fields:
            yield f"\n### {name}\n"
            fields = map(field_row, register.fields)
            yield from markdown.table(["bits", "field", "meaning"], fields).splitlines()


def manual(regs: RegisterMap) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->\n\n# Registers\n"
    yield INTRODUCTION.format(regs=regs)
    yield from register_tables(regs.registers)
    yield "\n## Parameter words\n"
    yield PARAMETERS.format(regs=regs)
    yield from symbol_table("word", list(regs.parameters.values()))
    yield "\n## Enumerations"
    for name, enum in regs.enums.items():
        yield f"\n### {name.capitalize()} values\n\n{enum.doc}\n"
        yield from symbol_table("value", enum.members)
    yield "\n## The stream bridge\n"
    yield BRIDGE
    yield from register_tables(regs.bridge)
    yield "\n## The stream queues\n"
    yield QUEUES.format_map(regs.constants)
    yield from register_tables(regs.queues)


def generated_files() -> dict[Path, str]:
    """The text that each generated file should have."""
    writers = {
        "rtl/pkg/cruet_regs_pkg.sv": sv_package,
        "firmware/driver/cruet_core_regs.h": c_header,
        "docs/registers.md": manual,
    }
    return {
        paths.ROOT / name: "\n".join(writer(register_map())) + "\n"
        for name, writer in writers.items()
    }


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text)
