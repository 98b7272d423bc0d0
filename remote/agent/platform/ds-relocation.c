#include "remote/agent/platform/ds-relocation.h"

#include "remote/agent/time/ds-time-hooks.h"

#include <sys/mman.h>
#include <unistd.h>

void
ds_relocation_write(const DsElf *elf, void **slot, DsProc value)
{
  uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
  uintptr_t page = (uintptr_t)slot & ~(page_size - 1);
  /* The loader protects only the whole pages of the RELRO segment. */
  bool read_only = ds_elf_segment_flags(&elf->info, PT_GNU_RELRO, page + page_size - 1) != 0;

  if (read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
    return;
  *slot = (void *)value;
  if (read_only)
    mprotect((void *)page, page_size, PROT_READ);
}

const char *
ds_relocation_name(const DsElf *elf, const Relocation *relocation)
{
  unsigned type = (unsigned)RELOCATION_TYPE(relocation->r_info);
  if (type != JUMP_SLOT && type != GLOB_DAT && type != ABSOLUTE)
    return NULL;
  const ElfW(Sym) *symbol = &elf->symbols[RELOCATION_SYMBOL(relocation->r_info)];
  return symbol->st_shndx == SHN_UNDEF && symbol->st_name ? elf->strings + symbol->st_name : NULL;
}

void **
ds_relocation_slot(const DsElf *elf, const Relocation *relocation)
{
  void **slot = (void **)(elf->info.dlpi_addr + relocation->r_offset);
  return ds_elf_segment_flags(&elf->info, PT_LOAD, (uintptr_t)slot) & PF_W && *slot ? slot : NULL;
}

/* This may come long after loading, when a variable no longer holds what it was relocated with. */
void
ds_relocation_patch_time(const DsElf *elf, const Relocation *relocation, const char *name,
                         bool keeps_real_time)
{
  const ElfW(Sym) *symbol = &elf->symbols[RELOCATION_SYMBOL(relocation->r_info)];
  DsProc wrapper =
      ELF32_ST_TYPE(symbol->st_info) != STT_OBJECT ? ds_time_hook(name, keeps_real_time) : NULL;
  void **slot = wrapper ? ds_relocation_slot(elf, relocation) : NULL;
  if (slot && (RELOCATION_TYPE(relocation->r_info) != ABSOLUTE || ds_elf_is_function(*slot, name)))
    ds_relocation_write(elf, slot, wrapper);
}
