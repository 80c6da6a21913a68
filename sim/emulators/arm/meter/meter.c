// A QEMU plugin that measures what a guest runs between its functions meter_start and meter_stop.
//
// Arguments:  out=FILE          one line of JSON is written for each measurement
//             model=m4          also model Cortex-M4 cycles and hash the data addresses
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "m4_timing.h"
#include "qemu_plugin.h"

#define EXPORT __attribute__((visibility("default")))

enum {
    A64_BYTES = 4
};

typedef struct function {
    const char *name;
    uint64_t cost; // cycles under a timing model, otherwise instructions
    struct function *next;
} function;

typedef struct {
    uint64_t start, end;
    unsigned instructions, cycles;
    function *owner;
} block;

typedef struct {
    uint64_t start, end;
    m4_transfer kind;
} transfer;

typedef struct {
    uint64_t instructions, cycles, instruction_trace, address_trace;
} totals;

static FILE *output;
static bool model_m4;

static function *functions;
static totals total;
static const block *current;
static uint64_t end_of_last_load;

static void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static void charge(unsigned cycles) {
    total.cycles += cycles;
    current->owner->cost += cycles;
}

static void on_block(unsigned cpu, void *context) {
    (void)cpu;
    const block *next = context;
    if (model_m4 && current && current->end != next->start) {
        charge(M4_TAKEN_BRANCH_EXTRA);
        end_of_last_load = 0;
    }
    current = next;
    charge(next->cycles);
    total.instructions += next->instructions;
    total.instruction_trace = mix(total.instruction_trace, next->start << 32 | next->end);
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *context) {
    (void)cpu;
    const transfer *instruction = context;
    const unsigned bytes = 1u << qemu_plugin_mem_size_shift(access);
    const bool after_load = end_of_last_load == instruction->start;
    charge(m4_access_extra(instruction->kind, address, bytes, after_load));
    end_of_last_load = instruction->kind == M4_LOAD ? instruction->end : 0;
    total.address_trace = mix(total.address_trace, address);
}

static void on_start(unsigned cpu, void *context) {
    (void)cpu, (void)context;
    total = (totals){0};
    current = NULL;
    end_of_last_load = 0;
    for (function *f = functions; f; f = f->next)
        f->cost = 0;
}

static void on_stop(unsigned cpu, void *context) {
    (void)cpu, (void)context;
    fprintf(output,
            "{\"instructions\": %" PRIu64 ", \"cycles\": %" PRIu64
            ", \"instruction_trace\": %" PRIu64 ", \"address_trace\": %" PRIu64 ", \"profile\": {",
            total.instructions, total.cycles, total.instruction_trace, total.address_trace);
    const char *separator = "";
    for (const function *f = functions; f; f = f->next) {
        if (!f->cost)
            continue;
        fprintf(output, "%s\"%s\": %" PRIu64, separator, f->name, f->cost);
        separator = ", ";
    }
    fputs("}}\n", output);
    fflush(output);
}

static function *function_named(const char *name) {
    for (function *f = functions; f; f = f->next)
        if (!strcmp(f->name, name))
            return f;
    function *f = allocate(sizeof *f);
    *f = (function){.name = name, .next = functions};
    return functions = f;
}

static void model_instruction(block *owner, struct qemu_instruction *instruction, uint64_t start) {
    const uint16_t *code = qemu_plugin_insn_haddr(instruction);
    owner->cycles += m4_arithmetic_extra(code);
    const m4_transfer kind = m4_classify(code);
    if (kind == M4_NO_TRANSFER)
        return;
    transfer *context = allocate(sizeof *context);
    *context = (transfer){start, owner->end, kind};
    qemu_plugin_register_vcpu_mem_cb(instruction, on_access, QEMU_NO_REGISTERS,
                                     QEMU_LOADS_AND_STORES, context);
}

static void on_translation(uint64_t plugin, struct qemu_block *translated) {
    (void)plugin;
    const struct qemu_instruction *first = qemu_plugin_tb_get_insn(translated, 0);
    const char *symbol = qemu_plugin_insn_symbol(first);
    if (!symbol)
        symbol = "?";
    const bool starts = !strcmp(symbol, "meter_start");
    if (starts || !strcmp(symbol, "meter_stop")) {
        qemu_plugin_register_vcpu_tb_exec_cb(translated, starts ? on_start : on_stop,
                                             QEMU_NO_REGISTERS, NULL);
        return;
    }

    block *b = allocate(sizeof *b);
    b->owner = function_named(symbol);
    b->start = qemu_plugin_insn_vaddr(first);
    b->cycles = b->instructions = (unsigned)qemu_plugin_tb_n_insns(translated);
    for (size_t i = 0; i < b->instructions; i++) {
        struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(translated, i);
        const uint64_t start = qemu_plugin_insn_vaddr(instruction);
        // QEMU's own size is wrong for the last Thumb instruction of a page.
        b->end = start + (model_m4 ? m4_size(qemu_plugin_insn_haddr(instruction)) : A64_BYTES);
        if (model_m4)
            model_instruction(b, instruction, start);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(translated, on_block, QEMU_NO_REGISTERS, b);
}

EXPORT int qemu_plugin_version = PLUGIN_VERSION;

EXPORT int qemu_plugin_install(uint64_t plugin, const void *emulator, int argc, char **argv) {
    (void)emulator;
    for (int i = 0; i < argc; i++) {
        if (!strncmp(argv[i], "out=", 4))
            output = fopen(argv[i] + 4, "w");
        else if (!strcmp(argv[i], "model=m4"))
            model_m4 = true;
        else
            return -1;
    }
    if (!output)
        return -1;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
    return 0;
}
