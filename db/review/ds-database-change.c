/* Writing a note or a merge to a session, whether it is being recorded or viewed. */
#include "db/review/ds-copy.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "db/ds-format.h"

/* A recorder in another program leaves the file alone only for moments, so look often. */
#define WAIT_STEP_US 500
#define WAIT_STEPS 20000

static int
wait_for_lock(void *data, int attempts)
{
  g_usleep(WAIT_STEP_US);
  return attempts < WAIT_STEPS;
}

static void
run_change(DsSql *sql, DsChangeFunc change, gpointer data)
{
  ds_sql_script(sql, "BEGIN IMMEDIATE");
  if (sql->error)
    return;
  change(sql, data);

  GError *error = NULL;
  if (ds_sql_finish(sql, &error))
    ds_sql_script(sql, "COMMIT");
  else
    sql->error = error;
  if (sql->error)
    sqlite3_exec(sql->db, "ROLLBACK", NULL, NULL, NULL);
}

static gboolean
check_writable(const char *path, GError **error)
{
  g_autofree char *real = ds_resolve_links(path);
  g_autofree char *folder = g_path_get_dirname(real);

  /* SQLite makes its journal beside the file. */
  if (g_access(real, W_OK) == 0 && g_access(folder, W_OK) == 0)
    return TRUE;

  int cause = errno;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, DS_ERROR, DS_ERROR_FAILED,
              _("Cannot write to “%s”: %s. Work on a copy of it in a folder of your own"), name,
              g_strerror(cause));
  return FALSE;
}

gboolean
ds_change_file(const char *path, gboolean lengthy, DsChangeFunc change, gpointer data,
               GError **error)
{
  DsSql sql;

  if (!check_writable(path, error))
    return FALSE;
  ds_sql_open(&sql, path, SQLITE_OPEN_READWRITE, "");
  if (sql.db)
    sqlite3_busy_handler(sql.db, wait_for_lock, NULL);
  ds_format_identify(&sql);
  /* This fails if another program is recording, which a long transaction would bring to an end. */
  if (lengthy)
    ds_sql_script(&sql, "PRAGMA journal_mode = DELETE");
  ds_format_upgrade(&sql);
  run_change(&sql, change, data);

  gboolean changed = ds_sql_finish(&sql, error);
  /* Closing folds in the log of a crashed recording, so the file must stop asking for one. */
  if (changed) {
    sqlite3_busy_handler(sql.db, NULL, NULL);
    ds_sql_script(&sql, "PRAGMA journal_mode = DELETE");
  }
  ds_sql_close(&sql);
  return changed;
}

static gboolean
was_replaced(DsDatabase *self)
{
  GStatBuf status;

  return g_stat(self->home, &status) != 0 || status.st_dev != self->device ||
         status.st_ino != self->inode;
}

gboolean
ds_database_change(DsDatabase *self, gboolean lengthy, DsChangeFunc change, gpointer data,
                   GError **error)
{
  ds_database_lock(self);
  if (self->recording) {
    ds_database_commit(self);
    run_change(&self->sql, change, data);
    self->change_failed = self->sql.error != NULL;
  } else if (!self->sql.error && was_replaced(self)) {
    g_set_error(&self->sql.error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("“%s” has been moved, replaced or deleted since it was opened"), self->sql.name);
  } else if (!self->sql.error && check_writable(self->home, &self->sql.error)) {
    GError *failure = NULL;

    /* The reader may be holding a log open, or taking the file for immutable. */
    ds_sql_close(&self->sql);
    ds_change_file(self->home, lengthy, change, data, &failure);
    ds_database_open_reader(self, self->home);
    if (failure) {
      g_clear_error(&self->sql.error);
      self->sql.error = failure;
    }
  }
  return ds_database_unlock(self, error);
}

gboolean
ds_database_follow_copy(DsDatabase *self, const char *path, gboolean is_final, GError **error)
{
  ds_database_lock(self);
  /* One may have been added since the copy was made. */
  if (!self->sql.error)
    ds_database_give_notes(self, path);
  gboolean is_stuck = is_final && (self->failure || self->change_failed);
  if (!self->sql.error && self->recording && !is_stuck) {
    g_free(self->home);
    self->home = g_canonicalize_filename(path, NULL);
  } else if (!self->sql.error) {
    ds_database_close_file(self, NULL);
    ds_database_open_reader(self, path);
  }
  return ds_database_unlock(self, error);
}

char *
ds_database_dup_saved_copy(DsDatabase *self)
{
  g_mutex_lock(&self->lock);
  char *path =
      self->recording && !g_str_equal(self->home, self->path) ? g_strdup(self->home) : NULL;
  g_mutex_unlock(&self->lock);
  return path;
}
