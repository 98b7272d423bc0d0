#include "remote/agent/platform/ds-elf.h"

#include <string.h>

/* glibc relocates most dynamic sections in place; bionic and the vDSO do not. */
static const void *
address_of(const struct dl_phdr_info *info, ElfW(Addr) value)
{
  return (const void *)(value < info->dlpi_addr ? info->dlpi_addr + value : value);
}

bool
ds_elf_open(DsElf *elf, const struct dl_phdr_info *info)
{
  const ElfW(Dyn) *entry = NULL;
  size_t relative_count = 0, entry_size = 0;

  *elf = (DsElf){.info = {.dlpi_addr = info->dlpi_addr,
                          .dlpi_name = info->dlpi_name,
                          .dlpi_phdr = info->dlpi_phdr,
                          .dlpi_phnum = info->dlpi_phnum}};
  for (unsigned i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
      entry = (const ElfW(Dyn) *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);

  for (; entry && entry->d_tag != DT_NULL; entry++) {
    const void *address = address_of(info, entry->d_un.d_ptr);
    switch (entry->d_tag) {
    case DT_SYMTAB:
      elf->symbols = address;
      break;
    case DT_STRTAB:
      elf->strings = address;
      break;
    case DT_GNU_HASH:
      elf->gnu_hash = address;
      break;
    case DT_HASH:
      elf->sysv_hash = address;
      break;
    case DT_JMPREL:
      elf->relocations[0].start = address;
      break;
    case DT_PLTRELSZ:
      elf->relocations[0].size = entry->d_un.d_val;
      break;
    case DT_REL:
    case DT_RELA:
      elf->relocations[1].start = address;
      break;
    case DT_RELSZ:
    case DT_RELASZ:
      elf->relocations[1].size = entry->d_un.d_val;
      break;
    case DT_RELENT:
    case DT_RELAENT:
      entry_size = entry->d_un.d_val;
      break;
    case DT_RELCOUNT:
    case DT_RELACOUNT:
      relative_count = entry->d_un.d_val;
      break;
    default:
      break;
    }
  }

  if (elf->relocations[1].start && relative_count * entry_size <= elf->relocations[1].size) {
    elf->relocations[1].start += relative_count * entry_size;
    elf->relocations[1].size -= relative_count * entry_size;
  }
  return elf->symbols && elf->strings;
}

unsigned
ds_elf_segment_flags(const struct dl_phdr_info *info, unsigned type, uintptr_t address)
{
  for (unsigned i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
    if (segment->p_type == type &&
        address - (info->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
      return segment->p_flags;
  }
  return 0;
}

static bool
is_function(const DsElf *elf, uint32_t index, const char *name)
{
  const ElfW(Sym) *symbol = &elf->symbols[index];
  return symbol->st_shndx != SHN_UNDEF && ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
         strcmp(elf->strings + symbol->st_name, name) == 0;
}

static uint32_t
find_gnu(const DsElf *elf, const char *name)
{
  const uint32_t *table = elf->gnu_hash;
  const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / 4);
  uint32_t hash = 5381;
  for (const char *c = name; *c; c++)
    hash = hash * 33 + (uint8_t)*c;

  for (uint32_t index = table[0] ? buckets[hash % table[0]] : 0; index && index >= table[1];
       index++) {
    uint32_t chain = buckets[table[0] + index - table[1]];
    if ((chain | 1) == (hash | 1) && is_function(elf, index, name))
      return index;
    if (chain & 1)
      break;
  }
  return 0;
}

static uint32_t
find_sysv(const DsElf *elf, const char *name)
{
  const uint32_t *table = elf->sysv_hash;
  uint32_t hash = 0;
  for (const char *c = name; *c; c++) {
    hash = (hash << 4) + (uint8_t)*c;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }

  uint32_t index = table[0] ? table[2 + hash % table[0]] : 0;
  while (index && !is_function(elf, index, name))
    index = table[2 + table[0] + index];
  return index;
}

void *
ds_elf_function(const DsElf *elf, const char *name)
{
  uint32_t index = elf->gnu_hash ? find_gnu(elf, name) : elf->sysv_hash ? find_sysv(elf, name) : 0;
  return index ? (void *)(elf->info.dlpi_addr + elf->symbols[index].st_value) : NULL;
}

typedef struct {
  DsElf *elf;
  const char *name;
  void *address;
} Search;

static int
match_address(struct dl_phdr_info *info, size_t size, void *data)
{
  Search *search = data;
  return ds_elf_segment_flags(info, PT_LOAD, (uintptr_t)search->address) &&
         ds_elf_open(search->elf, info);
}

bool
ds_elf_open_at(DsElf *elf, const void *address)
{
  Search search = {.elf = elf, .address = (void *)address};
  return dl_iterate_phdr(match_address, &search) != 0;
}

static int
match_name(struct dl_phdr_info *info, size_t size, void *data)
{
  Search *search = data;
  DsElf elf;
  search->address = ds_elf_open(&elf, info) ? ds_elf_function(&elf, search->name) : NULL;
  return search->address != NULL;
}

void *
ds_elf_find_function(const char *name)
{
  Search search = {.name = name};
  dl_iterate_phdr(match_name, &search);
  return search.address;
}

bool
ds_elf_is_function(const void *address, const char *name)
{
  DsElf elf;
  return address && ds_elf_open_at(&elf, address) && ds_elf_function(&elf, name) == address;
}
