/* Finding Drawscope's own files from the running executable, in any prefix or in a build folder. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  DS_PATH_AGENT,
  DS_PATH_DEMO,
  DS_PATH_SCHEMAS, /* the folder that holds gschemas.compiled */
  DS_PATH_LOCALE,
  DS_PATH_DATA, /* the prefix's "share" */
} DsPath;

/* An absolute path, or NULL with an error that says where it was expected. */
char *ds_path_find(DsPath which, GError **error);

/* The agent for a Linux machine whose programs are of `architecture`, as `uname -m` names it. */
char *ds_find_agent_for(const char *architecture, GError **error);

G_END_DECLS
