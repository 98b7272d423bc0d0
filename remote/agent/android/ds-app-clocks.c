/* Time control on Android reaches the app's own native libraries. The runtime and the system's
 * libraries keep real time, since they compare it with that of other processes. */
#include "remote/agent/platform/ds-platform.h"
#include "remote/agent/platform/ds-relocation.h"
#include "remote/agent/time/ds-time-hooks.h"
#include "remote/agent/time/ds-time.h"

#include <errno.h>
#include <stdatomic.h>

/* Of the objects that were loaded at the last scan. Android 10 keeps no count of its own. */
static _Atomic uintptr_t fingerprint;

static int
add_to_fingerprint(struct dl_phdr_info *info, size_t size, void *data)
{
  *(uintptr_t *)data = *(uintptr_t *)data * 31 + info->dlpi_addr;
  return 0;
}

/* An updated GPU driver is installed as an app is. */
static bool
belongs_to_app(const DsElf *elf)
{
  const char *path = elf->info.dlpi_name;
  return path && (ds_starts_with(path, "/data/") || ds_starts_with(path, "/mnt/expand/")) &&
         !ds_elf_segment_flags(&elf->info, PT_LOAD, (uintptr_t)&fingerprint) &&
         !ds_elf_function(elf, "glGetString") && !ds_elf_function(elf, "eglSwapBuffers") &&
         !ds_time_library_is_real(path);
}

/* Bionic holds the loader's lock meanwhile, so no object is half loaded. */
static int
patch_object(struct dl_phdr_info *info, size_t size, void *data)
{
  DsElf elf;
  if (!ds_elf_open(&elf, info) || !belongs_to_app(&elf))
    return 0;
  for (size_t table = 0; table < DS_COUNT_OF(elf.relocations); table++) {
    const Relocation *relocation = (const Relocation *)elf.relocations[table].start;
    for (size_t n = elf.relocations[table].size / sizeof *relocation; n > 0; n--, relocation++) {
      const char *name = ds_relocation_name(&elf, relocation);
      if (name)
        ds_relocation_patch_time(&elf, relocation, name, false);
    }
  }
  return 0;
}

void
ds_platform_rescan(void)
{
  int saved = errno;
  uintptr_t now = 0;

  if (!ds_time_needs_hooks())
    return;
  dl_iterate_phdr(add_to_fingerprint, &now);
  if (atomic_exchange(&fingerprint, now) != now)
    dl_iterate_phdr(patch_object, NULL);
  errno = saved;
}
