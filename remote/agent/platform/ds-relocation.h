/* Redirecting what a loaded object imports. */
#pragma once

#include "remote/agent/platform/ds-elf.h"

#if defined(__x86_64__)
enum {
  JUMP_SLOT = R_X86_64_JUMP_SLOT,
  GLOB_DAT = R_X86_64_GLOB_DAT,
  ABSOLUTE = R_X86_64_64
};
#elif defined(__aarch64__)
enum {
  JUMP_SLOT = R_AARCH64_JUMP_SLOT,
  GLOB_DAT = R_AARCH64_GLOB_DAT,
  ABSOLUTE = R_AARCH64_ABS64
};
#elif defined(__arm__)
enum {
  JUMP_SLOT = R_ARM_JUMP_SLOT,
  GLOB_DAT = R_ARM_GLOB_DAT,
  ABSOLUTE = R_ARM_ABS32
};
#else
#error "The agent does not know this architecture's relocations"
#endif

#ifdef __LP64__
typedef Elf64_Rela Relocation;
#define RELOCATION_SYMBOL ELF64_R_SYM
#define RELOCATION_TYPE ELF64_R_TYPE
#else
typedef Elf32_Rel Relocation;
#define RELOCATION_SYMBOL ELF32_R_SYM
#define RELOCATION_TYPE ELF32_R_TYPE
#endif

/* The name of what the relocation takes from another object, or NULL. */
const char *ds_relocation_name(const DsElf *elf, const Relocation *relocation);

/* NULL if it is empty, or cannot be made writable. */
void **ds_relocation_slot(const DsElf *elf, const Relocation *relocation);
void ds_relocation_write(const DsElf *elf, void **slot, DsProc value);

/* Puts the import `name` on the virtual clock, if it has to do with time. */
void ds_relocation_patch_time(const DsElf *elf, const Relocation *relocation, const char *name,
                              bool keeps_real_time);
