#include "app/ds-recent.h"

#include <glib/gstdio.h>

#include "app/ds-application.h"
#include "app/ds-recordings.h"

#define MAX_RECENT 8

GStrv
ds_recent_dup_paths(void)
{
  GStrv paths = NULL;

  g_settings_get(ds_settings(), "recent-sessions", "^aay", &paths);
  return paths;
}

void
ds_recent_add(const char *path)
{
  g_auto(GStrv) old = ds_recent_dup_paths();
  const char *paths[MAX_RECENT + 1] = {path};
  gsize count = 1;

  for (gsize i = 0; old[i] != NULL && count < MAX_RECENT; i++)
    if (!g_str_equal(old[i], path))
      paths[count++] = old[i];
  g_settings_set(ds_settings(), "recent-sessions", "^aay", paths);
}

static void
recent_free(gpointer data)
{
  DsRecent *recent = data;

  g_free(recent->path);
  g_free(recent);
}

static void
add_if_present(GPtrArray *list, const char *path, gboolean unsaved)
{
  GStatBuf status;
  DsRecent *recent;

  if (g_stat(path, &status) != 0)
    return;
  recent = g_new(DsRecent, 1);
  *recent = (DsRecent){g_strdup(path), status.st_size, status.st_mtime, unsaved};
  g_ptr_array_add(list, recent);
}

GPtrArray *
ds_recent_list(const char *const *paths)
{
  g_autoptr(GPtrArray) abandoned = ds_recordings_list_abandoned();
  GPtrArray *list = g_ptr_array_new_with_free_func(recent_free);

  for (guint i = 0; i < abandoned->len; i++)
    add_if_present(list, abandoned->pdata[i], TRUE);
  for (gsize i = 0; paths[i] != NULL; i++)
    add_if_present(list, paths[i], FALSE);
  return list;
}
