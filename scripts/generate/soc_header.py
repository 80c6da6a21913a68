"""Write the SoC's memory map as a C header."""

import logging
from collections.abc import Iterator
from pathlib import Path

from cruet import paths
from cruet.hdl.builds import find_build
from rtl.soc.soc import CruetSoC


def header(soc: CruetSoC) -> Iterator[str]:
    yield "/* Generated from rtl/soc by `make registers`. Do not edit. */\n"
    yield "#ifndef CRUET_SOC_H\n#define CRUET_SOC_H\n\n#include <stdint.h>\n"
    yield "#define SOC_WORD(address) (*(volatile uint32_t *)(uintptr_t)(address))\n"
    for name, region in soc.bus.regions.items():
        yield f"#define SOC_{name.upper()}_BASE {region.origin:#010x}u"
        yield f"#define SOC_{name.upper()}_SIZE {region.size:#x}u"
    for name, region in soc.csr.regions.items():
        for index, csr in enumerate(region.obj):
            macro = f"SOC_{name}_{csr.name}".upper()
            yield f"\n/* {csr.description} */" if csr.description else ""
            yield f"#define {macro} SOC_WORD({region.origin + 4 * index:#010x}u)"
            for field in csr.fields.fields if hasattr(csr, "fields") else []:
                mask = (2**field.size - 1) << field.offset
                yield f"#define {macro}_{field.name.upper()} {mask:#x}u"
    yield "\n#endif"


def generated_files() -> dict[Path, str]:
    """The text that the header should have. It is the same for every build and board."""
    logging.disable(logging.INFO)
    soc = CruetSoC(find_build(), rom=b"", clock_hz=10**8, baud=10**6)
    soc.finalize()
    logging.disable(logging.NOTSET)
    return {paths.ROOT / "firmware/driver/cruet_soc.h": "\n".join(header(soc)) + "\n"}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text)
