/* Reads the loaded ELF objects directly. Unlike dlsym(), this leaves dlerror() as it was. */
#pragma once

#include "remote/agent/util/ds-util.h"

#include <link.h>

typedef struct {
  struct dl_phdr_info info;
  const ElfW(Sym) * symbols;
  const char *strings;
  const uint32_t *gnu_hash;
  const uint32_t *sysv_hash;
  struct {
    const uint8_t *start;
    size_t size;
  } relocations[2]; /* those of the PLT, and all others that name a symbol */
} DsElf;

/* False if the object has no symbols. */
bool ds_elf_open(DsElf *elf, const struct dl_phdr_info *info);

/* Finds the loaded object that holds an address. */
bool ds_elf_open_at(DsElf *elf, const void *address);

/* The flags (PF_R...) of the segment of `type` that holds the address, or 0. */
unsigned ds_elf_segment_flags(const struct dl_phdr_info *info, unsigned type, uintptr_t address);

/* A function that this object defines, or NULL. */
void *ds_elf_function(const DsElf *elf, const char *name);

/* The first function of this name in load order, or NULL. */
void *ds_elf_find_function(const char *name);

/* Whether `address` is where some loaded object defines the function `name`. */
bool ds_elf_is_function(const void *address, const char *name);
