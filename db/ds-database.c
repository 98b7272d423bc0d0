/* Opening and closing a session, its lock, and its transactions. */
#include "db/ds-database-private.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "db/ds-format.h"
#include "db/ds-wal.h"

#define CACHE_GENERATION_SIZE ((gsize)16 << 20)
#define CACHE_GENERATION_AGE (20 * G_TIME_SPAN_SECOND)
#define COMMIT_INTERVAL (500 * G_TIME_SPAN_MILLISECOND)

/* SQLite does not wait for a passing reader when it leaves WAL mode. */
#define CLOSE_ATTEMPTS 20
#define CLOSE_PAUSE (25 * G_TIME_SPAN_MILLISECOND)

G_DEFINE_FINAL_TYPE_WITH_CODE(DsDatabase, ds_database, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(DS_TYPE_SESSION, ds_database_session_init)
                                  G_IMPLEMENT_INTERFACE(DS_TYPE_RECORDER, ds_database_recorder_init)
                                      G_IMPLEMENT_INTERFACE(DS_TYPE_NOTE_STORE,
                                                            ds_database_note_store_init))

static void
ds_database_finalize(GObject *object)
{
  DsDatabase *self = DS_DATABASE(object);

  ds_database_close(self, NULL);
  g_clear_pointer(&self->notifier, ds_notifier_unref);
  g_hash_table_unref(self->runs);
  ds_cache_clear(&self->blobs);
  ds_cache_clear(&self->summaries);
  g_clear_error(&self->failure);
  g_cond_clear(&self->commit_changed);
  g_mutex_clear(&self->lock);
  g_free(self->path);
  g_free(self->home);
  g_free(self->warning);
  G_OBJECT_CLASS(ds_database_parent_class)->finalize(object);
}

static void
ds_database_class_init(DsDatabaseClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_database_finalize;
}

static void
ds_database_init(DsDatabase *self)
{
  g_mutex_init(&self->lock);
  g_cond_init(&self->commit_changed);
  self->runs = g_hash_table_new_full(NULL, NULL, NULL, ds_open_run_free);
  /* With room for a whole vertex buffer of 16 MiB, and its indices. */
  ds_cache_init(&self->blobs, 2 * CACHE_GENERATION_SIZE);
  ds_cache_init(&self->summaries, CACHE_GENERATION_SIZE);
}

void
ds_database_lock(DsDatabase *self)
{
  g_mutex_lock(&self->lock);
  if (!self->sql.db)
    g_set_error_literal(&self->sql.error, DS_ERROR, DS_ERROR_FAILED, _("The session is closed"));
}

static void
stop_on_write_error(DsDatabase *self)
{
  if (!self->sql.error || self->failure || !self->recording)
    return;

  GError *failure = g_error_new(self->sql.error->domain, self->sql.error->code,
                                _("%s. The recording ends there, and keeps what was stored before"),
                                self->sql.error->message);
  g_atomic_pointer_set(&self->failure, failure);
  g_error_free(self->sql.error);
  self->sql.error = g_error_copy(failure);
  self->commit_due = 0;
  sqlite3_exec(self->sql.db, "ROLLBACK", NULL, NULL, NULL);
  /* It may hold samples that have just been undone. */
  ds_cache_clear(&self->summaries);
  ds_cache_init(&self->summaries, self->summaries.generation_size);
  ds_notifier_post_failure(self->notifier, self->failure);
}

gboolean
ds_database_unlock(DsDatabase *self, GError **error)
{
  /* To make room in its cache, SQLite may write during a read. If that fails, it undoes the
   * recorder's transaction. */
  if (self->commit_due && sqlite3_get_autocommit(self->sql.db))
    stop_on_write_error(self);

  gboolean sound = ds_sql_finish(&self->sql, error);
  g_mutex_unlock(&self->lock);
  return sound;
}

static void
begin_transaction(DsDatabase *self)
{
  if (self->sql.error || self->commit_due)
    return;
  if (self->failure) {
    self->sql.error = g_error_copy(self->failure);
  } else if (!self->recording) {
    g_set_error(&self->sql.error, DS_ERROR, DS_ERROR_FAILED,
                _("The session “%s” is open for reading only"), self->sql.name);
  } else {
    ds_sql_run(&self->sql, "BEGIN IMMEDIATE");
    self->commit_due = g_get_monotonic_time() + COMMIT_INTERVAL;
    g_cond_signal(&self->commit_changed);
  }
}

void
ds_database_begin_write(DsDatabase *self)
{
  ds_database_lock(self);
  begin_transaction(self);
}

gboolean
ds_database_end_write(DsDatabase *self, GError **error)
{
  /* A busy recorder may never let the committer have the lock. */
  if (g_get_monotonic_time() >= self->commit_due)
    ds_database_commit(self);
  stop_on_write_error(self);
  return ds_database_unlock(self, error);
}

void
ds_database_flush(DsDatabase *self)
{
  GHashTableIter iter;
  gpointer run;

  if (!self->commit_due)
    return;
  for (g_hash_table_iter_init(&iter, self->runs); g_hash_table_iter_next(&iter, NULL, &run);)
    ds_database_flush_samples(self, run);
  stop_on_write_error(self);
}

void
ds_database_commit(DsDatabase *self)
{
  if (!self->commit_due)
    return;
  ds_database_flush(self);
  ds_sql_run(&self->sql, "COMMIT");
  self->commit_due = 0;
  stop_on_write_error(self);

  /* A recording moves on, and would fill the caches with what nobody looks at again. */
  ds_cache_expire(&self->blobs, CACHE_GENERATION_AGE);
  ds_cache_expire(&self->summaries, CACHE_GENERATION_AGE);
}

/* A thread, so that neither a silent target nor a busy main loop delays a commit. */
static gpointer
commit_in_time(gpointer data)
{
  DsDatabase *self = data;

  g_mutex_lock(&self->lock);
  while (self->sql.db) {
    if (!self->commit_due) {
      g_cond_wait(&self->commit_changed, &self->lock);
    } else if (!g_cond_wait_until(&self->commit_changed, &self->lock, self->commit_due)) {
      ds_database_commit(self);
      ds_sql_finish(&self->sql, NULL);
    }
  }
  g_mutex_unlock(&self->lock);
  return NULL;
}

static gboolean
check_file(const char *path, int access, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  GStatBuf status;

  if (g_stat(path, &status) != 0 || g_access(path, access) != 0) {
    int cause = errno;
    g_set_error(error, DS_ERROR, cause == ENOENT ? DS_ERROR_NOT_FOUND : DS_ERROR_FAILED,
                _("Cannot open “%s”: %s"), name, g_strerror(cause));
    return FALSE;
  }
  if (!S_ISREG(status.st_mode)) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_A_SESSION, _("“%s” is not a Drawscope session"),
                name);
    return FALSE;
  }
  return TRUE;
}

/* A merge or a note that was cut off leaves a journal, which only a writer can undo. While its
 * program is still at work, this just waits like any reader. */
static void
undo_unfinished_change(const char *path)
{
  g_autofree char *real = ds_resolve_links(path);
  g_autofree char *journal = g_strconcat(real, "-journal", NULL);
  DsSql sql;

  if (!g_file_test(journal, G_FILE_TEST_EXISTS))
    return;
  ds_sql_open(&sql, path, SQLITE_OPEN_READWRITE, "");
  ds_format_identify(&sql);
  ds_sql_close(&sql);
}

/* Only a recording that was cut off or copied needs more than the first way. */
static int
open_for_reading(DsSql *sql, const char *path)
{
  ds_sql_open(sql, path, SQLITE_OPEN_READONLY, "");
  if (!ds_wal_is_missing(sql)) {
    int version = ds_format_identify(sql);
    if (!g_error_matches(sql->error, DS_ERROR, DS_ERROR_FAILED))
      return version;

    /* The index of the log cannot be made on read-only media; exclusive mode keeps it in memory. */
    ds_sql_close(sql);
    ds_sql_open(sql, path, SQLITE_OPEN_READONLY, "vfs=unix-none");
    ds_sql_script(sql, "PRAGMA locking_mode = EXCLUSIVE");
    if (sql->db)
      sqlite3_db_config(sql->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    version = ds_format_identify(sql);
    if (!g_error_matches(sql->error, DS_ERROR, DS_ERROR_FAILED))
      return version;
  }
  ds_sql_close(sql);
  ds_sql_open(sql, path, SQLITE_OPEN_READONLY, "immutable=1");
  return ds_format_identify(sql);
}

/* An older file is upgraded in a temporary copy, since viewing never writes. */
static void
upgrade_a_copy(DsSql *sql)
{
  DsSql copy;

  ds_sql_open(&copy, NULL, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, "");
  g_free(copy.name);
  copy.name = g_strdup(sql->name);
  sqlite3_backup *backup = ds_sql_begin_copy(&copy, sql);
  if (backup) {
    ds_sql_check(&copy, sqlite3_backup_step(backup, -1));
    sqlite3_backup_finish(backup);
  }
  ds_format_upgrade(&copy);
  ds_sql_close(sql);
  *sql = copy;
}

void
ds_database_open_reader(DsDatabase *self, const char *path)
{
  char *home = g_canonicalize_filename(path, NULL);
  GStatBuf status = {0};

  g_stat(path, &status);
  self->device = status.st_dev;
  self->inode = status.st_ino;
  undo_unfinished_change(path);
  self->format_version = open_for_reading(&self->sql, path);
  if (!self->sql.error && self->format_version < ds_format_get_newest())
    upgrade_a_copy(&self->sql);
  ds_sql_run(&self->sql, "SELECT max(run) FROM run");
  g_free(self->home);
  self->home = home;
}

static DsDatabase *
database_new(const char *path)
{
  DsDatabase *self = g_object_new(DS_TYPE_DATABASE, NULL);
  self->path = g_canonicalize_filename(path, NULL);
  self->home = g_strdup(self->path);
  self->format_version = ds_format_get_newest();
  return self;
}

static char *
describe_missing_part(DsSql *sql)
{
  if (ds_wal_is_mismatched(sql))
    return g_strdup_printf(
        _("“%s” seems to have been copied while it was being recorded, and lacks "
          "the part that was being written. Save As makes a whole copy"),
        sql->name);
  /* A recording that has ended has all of its log in the file. */
  if (!ds_wal_is_missing(sql) ||
      ds_sql_run(sql, "SELECT count(*) > 0 AND count(*) = count(ending) FROM run"))
    return NULL;
  return g_strdup_printf(_("“%s” was copied or cut off while it was being recorded, and “%s-wal”, "
                           "which held the newest part, is not beside it"),
                         sql->name, sql->name);
}

DsDatabase *
ds_database_open(const char *path, GError **error)
{
  if (!check_file(path, R_OK, error))
    return NULL;

  g_autoptr(DsDatabase) self = database_new(path);
  ds_database_open_reader(self, path);
  self->warning = describe_missing_part(&self->sql);
  if (self->warning && self->sql.error)
    g_prefix_error(&self->sql.error, "%s. ", self->warning);
  return ds_sql_finish(&self->sql, error) ? g_steal_pointer(&self) : NULL;
}

const char *
ds_database_get_warning(DsDatabase *self)
{
  return self->warning;
}

static DsDatabase *
open_for_recording(const char *path, GError **error)
{
  g_autoptr(DsDatabase) self = database_new(path);
  DsSql *sql = &self->sql;

  ds_sql_open(sql, path, SQLITE_OPEN_READWRITE, "");
  ds_format_identify(sql);
  /* Leaving WAL folds in the log of a crashed recording, and fails if a live one has the file. */
  ds_sql_script(sql, "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = DELETE");
  ds_format_upgrade(sql);
  /* The read makes the log, by which others tell a live recording from a copy of one. */
  ds_sql_script(sql, "PRAGMA journal_mode = WAL; SELECT max(run) FROM run");
  if (!ds_sql_finish(sql, error))
    return NULL;

  self->recording = TRUE;
  self->notifier = ds_notifier_new(DS_SESSION(self));
  self->committer = g_thread_new("ds-commit", commit_in_time, self);
  return g_steal_pointer(&self);
}

DsDatabase *
ds_database_create(const char *path, GError **error)
{
  if (!ds_create_empty_session(path, error))
    return NULL;

  DsDatabase *self = open_for_recording(path, error);
  if (!self)
    ds_database_delete(path);
  return self;
}

DsDatabase *
ds_database_open_for_append(const char *path, GError **error)
{
  return check_file(path, R_OK | W_OK, error) ? open_for_recording(path, error) : NULL;
}

const char *
ds_database_get_path(DsDatabase *self)
{
  return self->path;
}

int
ds_database_get_format_version(DsDatabase *self)
{
  return self->format_version;
}

gboolean
ds_database_can_record(DsDatabase *self)
{
  return g_atomic_int_get(&self->recording) && !g_atomic_pointer_get(&self->failure);
}

gboolean
ds_database_is_empty(DsDatabase *self)
{
  ds_database_lock(self);
  ds_database_flush(self);
  gint64 holds = ds_sql_run(&self->sql, "SELECT EXISTS (SELECT 1 FROM surface) OR EXISTS (SELECT 1 "
                                        "FROM capture WHERE number NOT NULL)");
  return ds_database_unlock(self, NULL) && !holds;
}

static void
finish_recording(DsDatabase *self)
{
  GHashTableIter iter;
  gpointer run;

  begin_transaction(self);
  for (g_hash_table_iter_init(&iter, self->runs); g_hash_table_iter_next(&iter, NULL, &run);)
    ds_database_close_run(self, run, "detached");
  ds_database_commit(self);

  /* While another program is reading, the log must stay; but it is emptied into the file. */
  sqlite3_exec(self->sql.db, "PRAGMA wal_checkpoint(TRUNCATE)", NULL, NULL, NULL);
  for (int attempt = 0; attempt < CLOSE_ATTEMPTS; attempt++) {
    if (sqlite3_exec(self->sql.db, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL) != SQLITE_BUSY)
      break;
    g_usleep(CLOSE_PAUSE);
  }
}

gboolean
ds_database_close_file(DsDatabase *self, GError **error)
{
  if (self->recording)
    finish_recording(self);
  g_atomic_int_set(&self->recording, FALSE);

  gboolean sound = ds_sql_finish(&self->sql, error);
  ds_sql_close(&self->sql);
  return sound;
}

gboolean
ds_database_close(DsDatabase *self, GError **error)
{
  g_mutex_lock(&self->lock);
  GThread *committer = g_steal_pointer(&self->committer);
  gboolean sound = ds_database_close_file(self, error);
  g_cond_signal(&self->commit_changed);
  g_mutex_unlock(&self->lock);

  if (committer)
    g_thread_join(committer);
  return sound;
}
