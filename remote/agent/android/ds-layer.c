/* On Android the agent is a GLES layer: libEGL offers it each function, with the next one in the
 * chain, and puts what it returns into the table through which the app's calls go. */
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/platform/ds-elf.h"
#include "remote/agent/platform/ds-platform.h"
#include "remote/wire/ds-android.h"
#include "remote/wire/ds-wire.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef void *GetNext(void *layer, const char *name);

DS_EXPORT void AndroidGLESLayer_Initialize(void *layer, GetNext *get_next);
DS_EXPORT DsProc AndroidGLESLayer_GetProcAddress(const char *name, DsProc next);

/* The linker sends the agent's calls of getenv() here. */
char *
__wrap_getenv(const char *name); // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void *layer_id;
static GetNext *get_next_function;
static char environment[8192];
static size_t environment_size;
static char process_name[DS_WIRE_NAME_SIZE];

/* Bionic lacks this, and before Android 11 its getprogname() does not follow an app's name. */
char *program_invocation_short_name = process_name;

/* Before the constructors that call getenv(). */
__attribute__((constructor(101))) static void
read_environment(void)
{
  char path[PATH_MAX];
  Dl_info info;
  const char *slash = dladdr(environment, &info) ? strrchr(info.dli_fname, '/') : NULL;

  if (!slash)
    return;
  snprintf(path, sizeof path, "%.*s/" DS_ANDROID_ENVIRONMENT, (int)(slash - info.dli_fname),
           info.dli_fname);
  environment_size = ds_read_text(path, environment, sizeof environment);
  for (size_t i = 0; i < environment_size; i++)
    if (environment[i] == '\n')
      environment[i] = '\0';
}

char *
__wrap_getenv(const char *name) // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
{
  for (char *line = environment; line < environment + environment_size; line += strlen(line) + 1)
    if (ds_starts_with(line, name) && line[strlen(name)] == '=')
      return line + strlen(name) + 1;
  return NULL;
}

void
AndroidGLESLayer_Initialize(void *layer, GetNext *get_next)
{
  int saved = errno;

  layer_id = layer;
  get_next_function = get_next;
  ds_read_text("/proc/self/cmdline", process_name, sizeof process_name);
  ds_platform_rescan();
  errno = saved;
}

/* What eglGetProcAddress() returns leads through the layers already. Wrapped again, each call would
 * be seen twice; called by the agent, it would come back to the agent. */
static bool
is_get_proc_address(const char *name)
{
  return strcmp(name, "eglGetProcAddress") == 0;
}

static bool
find_hook(const char *name, DsHook *hook)
{
  static const DsHook *const tables[] = {ds_egl_hooks, ds_experiment_hooks};
  int index = ds_function_find(name);

  if (index >= 0) {
    *hook = (DsHook){name, ds_wrappers[index], &ds_real[index]};
    return true;
  }
  for (size_t i = 0; i < DS_COUNT_OF(tables) && !is_get_proc_address(name); i++) {
    for (const DsHook *row = tables[i]; row->name; row++) {
      if (strcmp(row->name, name) == 0) {
        *hook = *row;
        return true;
      }
    }
  }
  return false;
}

DsProc
ds_platform_intercept(const char *name, DsProc real, const void *caller)
{
  DsHook hook;

  if (!real || !find_hook(name, &hook) || real == hook.wrapper)
    return real;
  *hook.real = real;
  return hook.wrapper;
}

DsProc
AndroidGLESLayer_GetProcAddress(const char *name, DsProc next)
{
  return ds_platform_intercept(name, next, NULL);
}

DsProc
ds_platform_find(const char *name)
{
  DsHook hook;
  if (!ds_starts_with(name, "gl") && !ds_starts_with(name, "egl"))
    return (DsProc)ds_elf_find_function(name);

  DsProc next = get_next_function && !is_get_proc_address(name)
                    ? (DsProc)get_next_function(layer_id, name)
                    : NULL;

  /* For an extension that libEGL does not know, `next` is a stub that leads to the top of the
   * chain, but asking for it has made libEGL offer the layer the true next function. */
  return next && find_hook(name, &hook) && *hook.real ? *hook.real : next;
}
