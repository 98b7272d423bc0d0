/* On Linux the agent exports no GL name. It rewrites the relocations through which the program's
 * objects reach GL and dlsym(), and leaves the GL libraries themselves alone. */
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/hud/ds-x11-keys.h"
#include "remote/agent/platform/ds-elf.h"
#include "remote/agent/platform/ds-platform.h"
#include "remote/agent/platform/ds-relocation.h"
#include "remote/agent/time/ds-time-hooks.h"
#include "remote/agent/time/ds-time.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define MAX_REMEMBERED 2048 /* objects past these are scanned every time */

/* In ds-dlsym.S. It returns what ds_dlsym_intercept() does, or on NULL jumps to ds_real_dlsym. */
DS_HIDDEN void ds_dlsym_stub(void);
DS_HIDDEN void *ds_dlsym_intercept(void *handle, const char *name, const void *caller);
DS_HIDDEN void *(*ds_real_dlsym)(void *, const char *) = dlsym;

DS_EXPORT void
__gmon_start__(void); // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Guarded by the loader's own lock, which dl_iterate_phdr() holds. Nothing may be allocated under
 * it: a heap profiler's malloc() unwinds the stack, and takes the two locks in the other order. */
static struct {
  const void *headers[MAX_REMEMBERED];
  size_t count;
} scanned;
static unsigned long long scanned_adds, scanned_subs;
static bool scanned_for_time;

static bool
find_hook(const char *name, DsHook *hook)
{
  static const DsHook *const tables[] = {ds_egl_hooks, ds_glx_hooks, ds_x11_key_hooks,
                                         ds_exit_hooks, ds_experiment_hooks};
  if (!strchr("geX_", name[0]))
    return false;

  int index = ds_starts_with(name, "gl") ? ds_function_find(name) : -1;
  if (index >= 0) {
    *hook = (DsHook){name, ds_wrappers[index], &ds_real[index]};
    return true;
  }
  for (size_t i = 0; i < DS_COUNT_OF(tables); i++) {
    for (const DsHook *row = tables[i]; row->name; row++) {
      if (row->name[1] == name[1] && strcmp(row->name, name) == 0) {
        *hook = *row;
        return true;
      }
    }
  }
  return false;
}

/* The first function seen stays the real one, since it may be another tool's wrapper, unless its
 * library has been unloaded. */
static DsProc
adopt(const DsHook *hook, DsProc real)
{
  if (real == hook->wrapper)
    return real;
  if (*hook->real != real && !ds_elf_is_function((void *)*hook->real, hook->name))
    *hook->real = real;
  return hook->wrapper;
}

static bool
defines(const void *caller, const char *name)
{
  DsElf elf;
  return ds_elf_open_at(&elf, caller) && ds_elf_function(&elf, name);
}

DsProc
ds_platform_intercept(const char *name, DsProc real, const void *caller)
{
  DsHook hook;
  /* Code that defines a function and asks for it too is wrapping it, from behind the agent. */
  if (!real || !name || !find_hook(name, &hook) || defines(caller, name))
    return real;
  return adopt(&hook, real);
}

DsProc
ds_platform_find(const char *name)
{
  return (DsProc)ds_elf_find_function(name);
}

static bool
is_program(const DsElf *elf)
{
  return !elf->info.dlpi_name || !*elf->info.dlpi_name;
}

static bool
is_gl_library(const DsElf *elf)
{
  static const char *const functions[] = {
      "glGetString",    "glXSwapBuffers",      "glXGetProcAddressARB",
      "eglSwapBuffers", "eglGetProcAddress",   "__glx_Main",
      "__egl_Main",     "_glapi_get_dispatch", "__glDispatchInit"};
  static const char *const names[] = {"_dri.so", "/libgallium", "/libnvidia-"};
  const char *path = elf->info.dlpi_name;

  if (is_program(elf))
    return false;
  for (size_t i = 0; i < DS_COUNT_OF(functions); i++)
    if (ds_elf_function(elf, functions[i]))
      return true;
  for (size_t i = 0; i < DS_COUNT_OF(names); i++)
    if (strstr(path, names[i]))
      return true;
  return false;
}

static void
patch_relocation(const DsElf *elf, const Relocation *relocation, const char *name)
{
  DsHook hook;
  unsigned type = (unsigned)RELOCATION_TYPE(relocation->r_info);
  bool is_dlsym = name[0] == 'd' && strcmp(name, "dlsym") == 0;
  if (!is_dlsym && !find_hook(name, &hook))
    return;

  void **slot = ds_relocation_slot(elf, relocation);
  if (!slot)
    return;

  /* A slot that is not bound yet points back into its own object. */
  bool lazy = type == JUMP_SLOT && ds_elf_segment_flags(&elf->info, PT_LOAD, (uintptr_t)*slot);
  void *real = lazy ? ds_elf_find_function(name) : *slot;
  if (is_dlsym && (lazy || type == JUMP_SLOT || ds_elf_is_function(real, name)))
    ds_relocation_write(elf, slot, ds_dlsym_stub);
  else if (!is_dlsym && ds_elf_is_function(real, name))
    ds_relocation_write(elf, slot, adopt(&hook, (DsProc)real));
}

static void
patch_object(const struct dl_phdr_info *info)
{
  DsElf elf;
  if (ds_elf_segment_flags(info, PT_LOAD, (uintptr_t)&scanned) || !ds_elf_open(&elf, info))
    return;
  bool is_gl = is_gl_library(&elf);
  bool keeps_real_time = is_gl || ds_time_library_is_real(info->dlpi_name);
  if (is_gl && !scanned_for_time)
    return;
  for (size_t table = 0; table < DS_COUNT_OF(elf.relocations); table++) {
    const Relocation *relocations = (const Relocation *)elf.relocations[table].start;
    for (size_t i = 0; relocations && i < elf.relocations[table].size / sizeof *relocations; i++) {
      const char *name = ds_relocation_name(&elf, &relocations[i]);
      if (name && !is_gl)
        patch_relocation(&elf, &relocations[i], name);
      if (name && scanned_for_time)
        ds_relocation_patch_time(&elf, &relocations[i], name, keeps_real_time);
    }
  }
}

static int
scan_object(struct dl_phdr_info *info, size_t size, void *data)
{
  const unsigned long long *settled_adds = data;
  if (info->dlpi_adds != *settled_adds)
    return 1;
  bool for_time = ds_time_needs_hooks();
  if (info->dlpi_subs != scanned_subs || for_time != scanned_for_time)
    scanned.count = 0;
  scanned_for_time = for_time;
  scanned_adds = info->dlpi_adds;
  scanned_subs = info->dlpi_subs;

  for (size_t i = 0; i < scanned.count; i++)
    if (scanned.headers[i] == info->dlpi_phdr)
      return 0;
  if (scanned.count < MAX_REMEMBERED)
    scanned.headers[scanned.count++] = info->dlpi_phdr;
  patch_object(info);
  return 0;
}

static int
has_news(struct dl_phdr_info *info, size_t size, void *data)
{
  *(unsigned long long *)data = info->dlpi_adds;
  return info->dlpi_adds != scanned_adds || ds_time_needs_hooks() != scanned_for_time ? 1 : -1;
}

void
ds_platform_rescan(void)
{
  int saved = errno;
  unsigned long long adds = 0;
  Dl_info unused;

  /* An object that another thread is loading is listed before it is relocated. dladdr() waits for
   * that thread, and the scan starts again if yet another object appears. */
  while (dl_iterate_phdr(has_news, &adds) > 0) {
    dladdr(&scanned, &unused);
    dl_iterate_phdr(scan_object, &adds);
  }
  errno = saved;
}

/* RTLD_DEFAULT also searches the libraries that the caller brought in privately. */
static void *
find_in_scope_of(const void *caller, const char *name)
{
  Dl_info info;
  void *object = dladdr(caller, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *found = object ? ds_real_dlsym(object, name) : NULL;
  if (object)
    dlclose(object);
  return found;
}

static bool
is_in_program(const void *address)
{
  DsElf elf;
  return ds_elf_open_at(&elf, address) && is_program(&elf);
}

/* Languages with a foreign-function interface find the clock by name. */
static void *
intercept_time(void *handle, const char *name, const void *caller)
{
  DsElf elf;
  DsProc wrapper = ds_time_needs_hooks() && handle != RTLD_NEXT ? ds_time_hook(name, false) : NULL;
  if (!wrapper || defines(caller, name) ||
      (ds_elf_open_at(&elf, caller) &&
       (is_gl_library(&elf) || ds_time_library_is_real(elf.info.dlpi_name))))
    return NULL;
  return ds_real_dlsym(handle, name) == ds_real_dlsym(RTLD_DEFAULT, name) ? (void *)wrapper : NULL;
}

void *
ds_dlsym_intercept(void *handle, const char *name, const void *caller)
{
  DsHook hook;
  ds_platform_rescan();
  if (name && !find_hook(name, &hook))
    return intercept_time(handle, name, caller);
  if (!name || defines(caller, name))
    return NULL;

  /* Only the real dlsym() knows what comes next after a library. After the program, which does not
   * define the name, that is the same as the default. */
  if (handle == RTLD_NEXT && !is_in_program(caller))
    return NULL;
  if (handle == RTLD_NEXT)
    handle = RTLD_DEFAULT;

  void *real = ds_real_dlsym(handle, name);
  if (!real && handle == RTLD_DEFAULT)
    real = find_in_scope_of(caller, name);
  return ds_elf_is_function(real, name) ? (void *)adopt(&hook, (DsProc)real) : NULL;
}

/* Only a sanitized build has this. Its own constructors would come too late for what follows. */
DS_HIDDEN __attribute__((weak)) void ds_start_sanitizer(void);

/* Nearly every library calls this, if it exists, before its own constructors. */
__attribute__((no_sanitize("thread"))) void
__gmon_start__(void) // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
{
  if (ds_start_sanitizer)
    ds_start_sanitizer();
  ds_platform_rescan();
}

__attribute__((constructor)) static void
on_load(void)
{
  ds_platform_rescan();
}
