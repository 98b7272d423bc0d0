/* What was last launched on each machine, by its address. It is kept in the settings. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  DS_LAUNCH_PROGRAM,
  DS_LAUNCH_ARGUMENTS,
  DS_LAUNCH_FOLDER,
  DS_LAUNCH_ENVIRONMENT,
  DS_N_LAUNCH_TEXTS,
} DsLaunchText;

/* All the texts, which are empty if nothing was launched there. */
GStrv ds_launch_history_dup(const char *address);

/* The settings are not encrypted, so variables that look like secrets are left out. */
void ds_launch_history_add(const char *address, const char *const texts[DS_N_LAUNCH_TEXTS]);
void ds_launch_history_forget(const char *address);

G_END_DECLS
