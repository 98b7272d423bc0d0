#include "config.h"

#include "db/ds-sql.h"

#include <errno.h>
#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

#define BUSY_TIMEOUT_MS 5000
#define MAX_ROW_SIZE ((int)DS_BLOB_MAX_SIZE + 4096)

static void
finalize_statement(gpointer statement)
{
  sqlite3_finalize(statement);
}

void
ds_sql_open(DsSql *sql, const char *path, int flags, const char *parameters)
{
  g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : g_strdup("");
  g_autofree char *escaped = g_uri_escape_string(absolute, "/", FALSE);
  g_autofree char *uri = g_strdup_printf("file:%s%s?%s", path ? "//" : "", escaped, parameters);

  *sql = (DsSql){
      .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement),
      .name = g_filename_display_name(path ? path : ""),
  };
  if (!ds_sql_check(sql, sqlite3_open_v2(uri, &sql->db, flags | SQLITE_OPEN_URI, NULL)))
    return;

  sqlite3_db_config(sql->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(sql->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config(sql->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_db_config(sql->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_drop_modules(sql->db, NULL);
  sqlite3_busy_timeout(sql->db, BUSY_TIMEOUT_MS);
  sqlite3_limit(sql->db, SQLITE_LIMIT_LENGTH, MAX_ROW_SIZE);
  ds_sql_script(sql, "PRAGMA cell_size_check = ON; PRAGMA ignore_check_constraints = ON");
}

void
ds_sql_close(DsSql *sql)
{
  g_clear_pointer(&sql->statements, g_hash_table_unref);
  g_clear_pointer(&sql->db, sqlite3_close_v2);
  g_clear_pointer(&sql->name, g_free);
  g_clear_error(&sql->error);
}

gboolean
ds_sql_finish(DsSql *sql, GError **error)
{
  GHashTableIter iter;
  gpointer statement;

  if (sql->statements)
    for (g_hash_table_iter_init(&iter, sql->statements);
         g_hash_table_iter_next(&iter, NULL, &statement);)
      if (sqlite3_stmt_busy(statement))
        sqlite3_reset(statement);
  if (!sql->error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&sql->error));
  return FALSE;
}

void
ds_sql_damaged(DsSql *sql, const char *what)
{
  g_autofree char *valid = g_utf8_make_valid(what, -1);
  if (!sql->error)
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_DAMAGED, _("The session “%s” is damaged: %s"),
                sql->name, valid);
}

gboolean
ds_sql_check(DsSql *sql, int result)
{
  if (sql->error)
    return FALSE;

  int system_error = sql->db ? sqlite3_system_errno(sql->db) : 0;
  switch (result & 0xff) {
  case SQLITE_OK:
  case SQLITE_ROW:
  case SQLITE_DONE:
    return TRUE;
  case SQLITE_NOTADB:
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_NOT_A_SESSION, _("“%s” is not a Drawscope session"),
                sql->name);
    break;
  case SQLITE_BUSY:
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_BUSY,
                _("The session “%s” is in use by another program"), sql->name);
    break;
  case SQLITE_CORRUPT:
  case SQLITE_CONSTRAINT:
  case SQLITE_ERROR: /* the statements are fixed, so it is the schema that is wrong */
    ds_sql_damaged(sql, sqlite3_errmsg(sql->db));
    break;
  case SQLITE_FULL:
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_FAILED, _("Cannot write “%s”: %s"), sql->name,
                g_strerror(ENOSPC));
    break;
  case SQLITE_CANTOPEN:
  case SQLITE_IOERR:
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_FAILED, _("Cannot use the session “%s”: %s"),
                sql->name, system_error ? g_strerror(system_error) : sqlite3_errstr(result));
    break;
  default:
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_FAILED, _("Cannot use the session “%s”: %s"),
                sql->name, sqlite3_errstr(result));
  }
  return FALSE;
}

void
ds_sql_script(DsSql *sql, const char *text)
{
  if (!sql->error)
    ds_sql_check(sql, sqlite3_exec(sql->db, text, NULL, NULL, NULL));
}

static int
bind_value(sqlite3_stmt *row, int index, const DsSqlValue *value)
{
  switch (value->type) {
  case DS_SQL_INT:
    return sqlite3_bind_int64(row, index, value->integer);
  case DS_SQL_REAL:
    return sqlite3_bind_double(row, index, value->real);
  case DS_SQL_TEXT:
    return sqlite3_bind_text(row, index, value->data, (int)value->size, SQLITE_STATIC);
  case DS_SQL_BLOB:
    return sqlite3_bind_blob(row, index, value->data, (int)value->size, SQLITE_STATIC);
  default:
    return sqlite3_bind_null(row, index);
  }
}

sqlite3_stmt *
ds_sql_bind(DsSql *sql, const char *text, const DsSqlValue *values)
{
  if (sql->error)
    return NULL;

  sqlite3_stmt *row = g_hash_table_lookup(sql->statements, text);
  if (!row) {
    if (!ds_sql_check(sql,
                      sqlite3_prepare_v3(sql->db, text, -1, SQLITE_PREPARE_PERSISTENT, &row, NULL)))
      return NULL;
    g_hash_table_insert(sql->statements, (gpointer)text, row);
  }
  sqlite3_reset(row);
  for (int i = 0; values[i].type != DS_SQL_END; i++)
    ds_sql_check(sql, bind_value(row, i + 1, &values[i]));
  return row;
}

gboolean
ds_sql_next(DsSql *sql, sqlite3_stmt *row)
{
  if (sql->error)
    return FALSE;
  int result = sqlite3_step(row);
  return ds_sql_check(sql, result) && result == SQLITE_ROW;
}

gint64
ds_sql_complete(DsSql *sql, sqlite3_stmt *row)
{
  if (!ds_sql_next(sql, row))
    return 0;
  gint64 first = sqlite3_column_int64(row, 0);
  while (ds_sql_next(sql, row))
    continue;
  return first;
}

char *
ds_sql_dup_text(sqlite3_stmt *row, int column)
{
  const char *text = (const char *)sqlite3_column_text(row, column);
  return text ? g_utf8_make_valid(text, sqlite3_column_bytes(row, column)) : NULL;
}

GBytes *
ds_sql_dup_bytes(sqlite3_stmt *row, int column)
{
  if (sqlite3_column_type(row, column) == SQLITE_NULL)
    return NULL;
  const void *data = sqlite3_column_blob(row, column);
  return g_bytes_new(data, data ? (gsize)sqlite3_column_bytes(row, column) : 0);
}

gboolean
ds_sql_get_hash(sqlite3_stmt *row, int column, DsHash *hash)
{
  const DsHash *stored = sqlite3_column_blob(row, column);
  if (!stored || sqlite3_column_bytes(row, column) != sizeof *hash)
    return FALSE;
  *hash = *stored;
  return TRUE;
}

sqlite3_backup *
ds_sql_begin_copy(DsSql *to, DsSql *from)
{
  if (to->error)
    return NULL;
  sqlite3_backup *copy = sqlite3_backup_init(to->db, "main", from->db, "main");
  if (!copy)
    ds_sql_check(to, sqlite3_errcode(to->db));
  return copy;
}
