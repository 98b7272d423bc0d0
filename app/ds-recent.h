/* The sessions that the start page offers: recent files, and recordings that were never saved. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct {
  char *path;
  guint64 bytes;
  gint64 modified; /* seconds since 1970 */
  gboolean unsaved;
} DsRecent;

void ds_recent_add(const char *path);
GStrv ds_recent_dup_paths(void);

/* A DsRecent for each abandoned recording, then for each of `paths` that exists. Reads the disk. */
GPtrArray *ds_recent_list(const char *const *paths);

G_END_DECLS
