/* Copying, moving and deleting session files, so that no failure harms the file being replaced. */
#include "db/ds-database-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "db/ds-format.h"

#define PAGES_PER_STEP 1024

static const char *const journal_suffixes[] = {"-wal", "-shm", "-journal"};

static gboolean
fail_to_write(const char *path, GError **error)
{
  int cause = errno;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, DS_ERROR, cause == EEXIST ? DS_ERROR_EXISTS : DS_ERROR_FAILED,
              _("Cannot write “%s”: %s"), name, g_strerror(cause));
  return FALSE;
}

static gboolean
has_journals(const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS(journal_suffixes); i++) {
    g_autofree char *journal = g_strconcat(path, journal_suffixes[i], NULL);
    if (g_file_test(journal, G_FILE_TEST_EXISTS))
      return TRUE;
  }
  return FALSE;
}

static void
delete_journals(const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS(journal_suffixes); i++) {
    g_autofree char *journal = g_strconcat(path, journal_suffixes[i], NULL);
    g_unlink(journal);
  }
}

void
ds_database_delete(const char *path)
{
  g_unlink(path);
  delete_journals(path);
}

/* Leaves a file that is whole without its journals. DS_ERROR_BUSY if a program is writing it. */
static gboolean
settle(const char *path, GError **error)
{
  DsSql sql;

  if (!has_journals(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return TRUE;
  ds_sql_open(&sql, path, SQLITE_OPEN_READWRITE, "");
  ds_sql_script(&sql, "PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE; COMMIT");
  gboolean settled = ds_sql_finish(&sql, error);
  ds_sql_close(&sql);
  return settled;
}

/* A symbolic link is kept, and the file that it names is replaced. */
char *
ds_resolve_links(const char *path)
{
  char *real = realpath(path, NULL);
  char *resolved = g_strdup(real ? real : path);
  free(real);
  return resolved;
}

static gboolean
prepare_to_replace(const char *from, const char *to, GError **error)
{
  g_autoptr(GError) unsettled = NULL;
  GStatBuf old;

  if (!settle(to, &unsettled) && unsettled->code == DS_ERROR_BUSY) {
    g_propagate_error(error, g_steal_pointer(&unsettled));
    return FALSE;
  }
  if (g_stat(to, &old) == 0) {
    if (!S_ISREG(old.st_mode)) {
      errno = S_ISDIR(old.st_mode) ? EISDIR : EINVAL;
      return fail_to_write(to, error);
    }
    g_chmod(from, old.st_mode & 0777);
  }
  delete_journals(to);
  return TRUE;
}

/* The name must be on the disk before the user is told, or the original is deleted. */
static gboolean
rename_durably(const char *from, const char *to)
{
  if (g_rename(from, to) != 0)
    return FALSE;

  /* Not every file system can do this, and the file has its name either way. */
  g_autofree char *folder = g_path_get_dirname(to);
  int fd = g_open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  if (fd >= 0) {
    g_fsync(fd);
    close(fd);
  }
  return TRUE;
}

gboolean
ds_database_move(const char *from, const char *to, GError **error)
{
  g_autofree char *real = ds_resolve_links(to);

  if (settle(from, NULL)) {
    if (!prepare_to_replace(from, real, error))
      return FALSE;
    if (rename_durably(from, real))
      return TRUE;
    if (errno != EXDEV)
      return fail_to_write(to, error);
  }

  g_autoptr(DsDatabase) source = ds_database_open(from, error);
  if (!source || !ds_database_save_as(source, to, NULL, error))
    return FALSE;
  ds_database_close(source, NULL);
  ds_database_delete(from);
  return TRUE;
}

/* The lock is released between steps, and SQLite repeats in the copy what is recorded meanwhile.
 * If another program writes, it starts again instead; then the rest is done in one step. */
static gboolean
copy_pages(DsDatabase *self, DsSql *copy, GCancellable *cancellable, GError **error)
{
  sqlite3_backup *backup = NULL;
  gboolean going = TRUE;
  int pages = PAGES_PER_STEP, copied = 0;

  for (int result = SQLITE_OK; going && result == SQLITE_OK;) {
    ds_database_lock(self);
    ds_database_commit(self);
    if (!backup && !self->sql.error)
      backup = ds_sql_begin_copy(copy, &self->sql);
    if (backup && !self->sql.error) {
      int before = copied;

      result = sqlite3_backup_step(backup, pages);
      copied = sqlite3_backup_pagecount(backup) - sqlite3_backup_remaining(backup);
      pages = copied > before ? pages : -1;
      ds_sql_check(copy, result);
    }
    going = ds_database_unlock(self, error) && ds_sql_finish(copy, error) &&
            !g_cancellable_set_error_if_cancelled(cancellable, error);
  }

  g_mutex_lock(&self->lock);
  sqlite3_backup_finish(backup);
  g_mutex_unlock(&self->lock);
  return going;
}

static gboolean
replace(const char *draft, const char *path, GError **error)
{
  g_autofree char *real = ds_resolve_links(path);

  return prepare_to_replace(draft, real, error) &&
         (rename_durably(draft, real) || fail_to_write(path, error));
}

/* The name is claimed first if a deleted session has left journals, which SQLite would apply to the
 * new one, or if the file system cannot rename without replacing. */
static gboolean
put_in_free_place(const char *draft, const char *path, GError **error)
{
  if (!has_journals(path) && renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
    return TRUE;

  int fd = g_open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (fd < 0)
    return fail_to_write(path, error);
  close(fd);
  delete_journals(path);
  return g_rename(draft, path) == 0 || fail_to_write(path, error);
}

static gboolean
write_file(const char *path, DsFillFunc fill, gpointer data,
           gboolean (*put_in_place)(const char *, const char *, GError **), GError **error)
{
  g_autofree char *real = ds_resolve_links(path);
  g_autofree char *folder = g_path_get_dirname(real);
  g_autofree char *draft = NULL;
  int fd = ds_draft_open(folder, &draft);
  DsSql file;

  if (fd < 0)
    return fail_to_write(path, error);
  ds_sql_open(&file, draft, SQLITE_OPEN_READWRITE, "");
  g_free(file.name);
  file.name = g_filename_display_name(path);
  ds_sql_script(&file, "PRAGMA synchronous = OFF");
  gboolean filled = fill(&file, data, error);
  ds_sql_close(&file);

  gboolean saved = filled && (g_fsync(fd) == 0 || fail_to_write(path, error)) &&
                   put_in_place(draft, path, error);
  ds_database_delete(draft);
  close(fd);
  return saved;
}

gboolean
ds_replace_file(const char *path, DsFillFunc fill, gpointer data, GError **error)
{
  return write_file(path, fill, data, replace, error);
}

static gboolean
fill_with_schema(DsSql *file, gpointer data, GError **error)
{
  ds_format_upgrade(file);
  return ds_sql_finish(file, error);
}

gboolean
ds_create_empty_session(const char *path, GError **error)
{
  return write_file(path, fill_with_schema, NULL, put_in_free_place, error);
}

typedef struct {
  DsDatabase *source;
  GCancellable *cancellable;
} Saving;

static gboolean
fill_copy(DsSql *copy, gpointer data, GError **error)
{
  const Saving *saving = data;

  if (!copy_pages(saving->source, copy, saving->cancellable, error))
    return FALSE;
  /* The header came with the pages, and says WAL if the source is being recorded. */
  ds_sql_script(copy, "SELECT max(run) FROM run; PRAGMA journal_mode = DELETE");
  return ds_sql_finish(copy, error);
}

static gboolean
is_same_path(const char *a, const char *b)
{
  g_autofree char *real_a = ds_resolve_links(a);
  g_autofree char *real_b = ds_resolve_links(b);

  return g_str_equal(real_a, real_b);
}

gboolean
ds_database_is_home(DsDatabase *self, const char *path)
{
  GStatBuf status;

  g_mutex_lock(&self->lock);
  gboolean home = self->recording ? is_same_path(path, self->home) || is_same_path(path, self->path)
                                  : g_stat(path, &status) == 0 && status.st_dev == self->device &&
                                        status.st_ino == self->inode;
  g_mutex_unlock(&self->lock);
  return home;
}

gboolean
ds_database_save_as(DsDatabase *self, const char *path, GCancellable *cancellable, GError **error)
{
  if (ds_database_is_home(self, path)) {
    if (!g_atomic_int_get(&self->recording) || is_same_path(path, self->path)) {
      ds_database_lock(self);
      ds_database_commit(self);
      return ds_database_unlock(self, error);
    }
    /* Another program may have annotated the copy that was saved earlier. */
    if (!ds_database_take_notes(self, path, error))
      return FALSE;
  }
  return ds_replace_file(path, fill_copy, &(Saving){self, cancellable}, error);
}
