// The few functions of QEMU's plugin interface that the meter calls. Debian ships no header for it.
#ifndef CRUET_QEMU_PLUGIN_H
#define CRUET_QEMU_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct qemu_block;
struct qemu_instruction;

enum {
    QEMU_NO_REGISTERS = 0,
    QEMU_LOADS_AND_STORES = 3
};

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin,
                                           void (*callback)(uint64_t, struct qemu_block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block,
                                          void (*callback)(unsigned, void *), int flags,
                                          void *context);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_instruction *instruction,
                                      void (*callback)(unsigned, uint32_t, uint64_t, void *),
                                      int flags, int directions, void *context);

size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
struct qemu_instruction *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_instruction *instruction);
const void *qemu_plugin_insn_haddr(const struct qemu_instruction *instruction);
const char *qemu_plugin_insn_symbol(const struct qemu_instruction *instruction);
unsigned qemu_plugin_mem_size_shift(uint32_t access);

#endif
