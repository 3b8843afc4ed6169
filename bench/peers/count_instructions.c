// A plugin for QEMU 7 or 8 that prints how many instructions the guest ran.

#include <stdint.h>
#include <stdio.h>

// Debian does not ship qemu-plugin.h.
struct block;
size_t qemu_plugin_tb_n_insns(const struct block *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *data);

int qemu_plugin_version = 1;

static _Atomic uintmax_t total;

static void ran(unsigned processor, void *length) { total += (uintptr_t)length; }

static void translated(uint64_t id, struct block *block) {
  qemu_plugin_register_vcpu_tb_exec_cb(block, ran, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void ended(uint64_t id, void *data) { fprintf(stderr, "instructions %ju\n", total); }

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
  qemu_plugin_register_atexit_cb(id, ended, NULL);
  return 0;
}
