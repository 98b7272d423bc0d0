#include "config.h"

#include "app/ds-recordings.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "db/ds-database.h"

static char *
get_root(void)
{
  return g_build_filename(g_get_user_data_dir(), "drawscope", "recordings", NULL);
}

char *
ds_recordings_new_path(const char *program, GError **error)
{
  g_autofree char *root = get_root();
  g_autofree char *folder = g_strdup_printf("%s/%d-XXXXXX", root, (int)getpid());
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *time = g_date_time_format(now, "%Y-%m-%d-%H%M");
  g_autofree char *name = g_filename_display_basename(program);
  g_autofree char *short_name = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 48));

  if (g_mkdir_with_parents(root, 0700) != 0 || g_mkdtemp(folder) == NULL) {
    int code = errno;

    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code),
                _("Cannot make a folder for the recording in “%s”: %s"), root, g_strerror(code));
    return NULL;
  }
  return g_strdup_printf("%s/%s-%s.drawscope", folder, g_strdelimit(short_name, "/", '_'), time);
}

/* The name of a folder starts with the id of the process that owns it. */
static gboolean
is_abandoned(const char *folder_name)
{
  gint64 pid = g_ascii_strtoll(folder_name, NULL, 10);

  return pid > 0 && pid <= G_MAXINT && kill((pid_t)pid, 0) != 0;
}

char *
ds_recordings_adopt(const char *path)
{
  g_autofree char *root = get_root();
  g_autofree char *name = g_path_get_basename(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *folder_name = g_path_get_basename(folder);
  g_autofree char *parent = g_path_get_dirname(folder);
  g_autofree char *own = g_strdup_printf("%s/%d-%08x", root, (int)getpid(), g_random_int());

  if (!g_str_equal(root, parent) || !is_abandoned(folder_name) || g_rename(folder, own) != 0)
    return NULL;
  return g_build_filename(own, name, NULL);
}

static void
add_sessions(GPtrArray *paths, const char *folder)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name(dir)) != NULL)
    if (g_str_has_suffix(name, ".drawscope"))
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
}

GPtrArray *
ds_recordings_list_abandoned(void)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *root = get_root();
  g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *folder = g_build_filename(root, name, NULL);

    if (is_abandoned(name))
      add_sessions(paths, folder);
  }
  return paths;
}

void
ds_recordings_delete(const char *path)
{
  g_autofree char *folder = g_path_get_dirname(path);

  ds_database_delete(path);
  g_rmdir(folder);
}
