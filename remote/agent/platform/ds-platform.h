/* How the agent gets between a program and GL. Each platform implements this; see ds-linux.c. */
#pragma once

#include "remote/agent/gl/ds-function.h"

/* A function outside gl.xml that the agent wraps. `real` is set before `wrapper` is handed out. */
typedef struct {
  const char *name;
  DsProc wrapper;
  DsProc *real;
} DsHook;

/* For tables of hooks, given `wrap_NAME` and `real_NAME`. Each table ends with a NULL name. */
#define DS_HOOK(name)                                                                              \
  {                                                                                                \
#name, (DsProc)wrap_##name, (DsProc *)&real_##name                                             \
  }

extern const DsHook ds_egl_hooks[];
extern const DsHook ds_glx_hooks[];
extern const DsHook ds_exit_hooks[];

/* What to give code at `caller` that asked GetProcAddress for `name` and got `real`. */
DsProc ds_platform_intercept(const char *name, DsProc real, const void *caller);

/* An unwrapped function of the loaded window-system and GL libraries, or NULL. */
DsProc ds_platform_find(const char *name);

/* Hooks whatever has been loaded since the last call. */
void ds_platform_rescan(void);
