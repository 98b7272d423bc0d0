/* Preparing to start a program with the agent: what would keep the agent out, and the environment
 * that loads it. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Looks `program` up as exec would from `folder` (which may be NULL), and fails with the cause if
 * it cannot run or cannot load the agent. */
gboolean ds_executable_check(const char *program, const char *folder, char **environment,
                             GError **error);

/* Adds the agent to LD_PRELOAD, after the user's own entries, and names the registry. */
gboolean ds_environment_add_agent(GStrv *environment, GError **error);

/* The folder of ds_registry_folder(), as an absolute path. */
char *ds_registry_dup_folder(GError **error);

G_END_DECLS
