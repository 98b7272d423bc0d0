#include "config.h"

#include "app/ds-recordings.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "db/ds-database.h"

/* A workbench holds a lock on each folder of its own, which ends when it does. Its process id would
 * not do, since after a restart another program may have it. */
static GData *owned;

static char *
get_root(void)
{
  return g_build_filename(g_get_user_data_dir(), "drawscope", "recordings", NULL);
}

static int
lock_folder(const char *folder, int operation)
{
  int fd = g_open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);

  if (fd < 0 || flock(fd, operation) == 0)
    return fd;
  close(fd);
  return -1;
}

static void
close_descriptor(gpointer fd)
{
  close(*(int *)fd);
  g_free(fd);
}

static gboolean
own(const char *folder, int operation)
{
  int fd = lock_folder(folder, operation);

  if (fd >= 0)
    g_datalist_set_data_full(&owned, folder, g_memdup2(&fd, sizeof fd), close_descriptor);
  return fd >= 0;
}

char *
ds_recordings_new_path(const char *program, GError **error)
{
  g_autofree char *root = get_root();
  g_autofree char *folder = g_build_filename(root, "XXXXXX", NULL);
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
  own(folder, LOCK_EX);
  return g_strdup_printf("%s/%s-%s.drawscope", folder, g_strdelimit(short_name, "/", '_'), time);
}

static gboolean
is_abandoned(const char *folder)
{
  int fd = lock_folder(folder, LOCK_SH | LOCK_NB);

  return fd >= 0 && close(fd) == 0;
}

gboolean
ds_recordings_adopt(const char *path)
{
  g_autofree char *root = get_root();
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *parent = g_path_get_dirname(folder);

  return g_str_equal(root, parent) && own(folder, LOCK_EX | LOCK_NB);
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

    if (is_abandoned(folder))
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
  g_datalist_remove_data(&owned, folder);
}
