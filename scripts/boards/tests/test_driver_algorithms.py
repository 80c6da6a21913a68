"""The C driver's algorithms by name, against a core that only records what is written."""

import subprocess

import cruet
from cruet.hdl.parameters import parameter_words
from cruet.hdl.registers import register_map
from cruet.soc.firmware import DRIVER
from cruet.toolchain import tools

PROGRAM = r"""
#include <assert.h>
#include <stdio.h>

#include "cruet_core_algorithms.h"

static int busy_reads;

uint32_t cruet_core_read(cruet_core *core, uint32_t offset) {
    return busy_reads && busy_reads-- ? CRUET_CORE_STATUS_BUSY_MASK : 0;
}

void cruet_core_write(cruet_core *core, uint32_t offset, uint32_t value) {
    assert(!busy_reads);
    printf(" %u=%u", offset, value);
}

bool cruet_core_try_push(cruet_core *core, const cruet_core_beat *beat) { return false; }
bool cruet_core_try_pop(cruet_core *core, cruet_core_beat *beat) { return false; }

int main(int argc, char **argv) {
    assert(cruet_core_find_algorithm("mayo-r3-1") == CRUET_CORE_ALG_MAYO_R3_1);
    assert(!cruet_core_find_algorithm(NULL) && !cruet_core_set_algorithm(NULL, 9999));
    for (int i = 1; i < argc; i++) {
        cruet_core_algorithm algorithm = cruet_core_find_algorithm(argv[i]);
        busy_reads = 3;
        printf("%s", algorithm ? cruet_core_algorithm_name(algorithm) : "unknown");
        assert(cruet_core_set_algorithm(NULL, algorithm) == (algorithm != CRUET_CORE_ALG_NONE));
        puts("");
    }
}
"""


def test_each_name_gives_the_words_that_the_host_sends(tmp_path):
    (tmp_path / "main.c").write_text(PROGRAM)
    sources = ["main.c", DRIVER / "cruet_core.c", DRIVER / "cruet_core_algorithms.c"]
    compiler = [tools.find("cc"), "-fsanitize=address,undefined", f"-I{DRIVER}"]
    subprocess.run([*compiler, *sources], cwd=tmp_path, check=True)

    def written(algorithm):
        regs = register_map()
        words = dict(enumerate(parameter_words(algorithm)))
        pairs = (
            (regs.parameter_base + 4 * i, words.get(i, 0)) for i in range(regs.parameter_count)
        )
        return algorithm.name + "".join(f" {offset}={word}" for offset, word in pairs)

    expected = {
        each.name: "unknown" if each.scheme == "rainbow" or each.bitsliced else written(each)
        for each in cruet.list_algorithms()
    }
    expected["UOV-R3-ip-PKC+skc"] = expected["uov-r3-Ip-pkc-skc"]
    expected |= dict.fromkeys(["", "mayo", "mayo-r3-1x", "é"], "unknown")
    output = subprocess.check_output([tmp_path / "a.out", *expected], text=True)
    assert output.splitlines() == list(expected.values())
