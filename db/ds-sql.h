/* A SQLite connection that caches its statements and remembers its first error. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

#include "model/codec/ds-blob.h"

G_BEGIN_DECLS

/* Once `error` is set, statements do nothing and give no rows, so a caller checks once, at the end,
 * with ds_sql_finish(). For one thread at a time. */
typedef struct {
  sqlite3 *db;
  GHashTable *statements;
  char *name; /* of the file, for messages */
  GError *error;
} DsSql;

typedef enum {
  DS_SQL_END,
  DS_SQL_NULL,
  DS_SQL_INT,
  DS_SQL_REAL,
  DS_SQL_TEXT,
  DS_SQL_BLOB
} DsSqlType;

/* Data is borrowed until the statement's last row has been read. NULL data is SQL's NULL. */
typedef struct {
  DsSqlType type;
  gint64 integer;
  double real;
  const void *data;
  gssize size;
} DsSqlValue;

#define SQL_NULL ((DsSqlValue){.type = DS_SQL_NULL})
#define SQL_INT(value) ((DsSqlValue){.type = DS_SQL_INT, .integer = (gint64)(value)})
#define SQL_REAL(value) ((DsSqlValue){.type = DS_SQL_REAL, .real = (value)})
#define SQL_TEXT(text) ((DsSqlValue){.type = DS_SQL_TEXT, .data = (text), .size = -1})
#define SQL_BLOB(bytes, length)                                                                    \
  ((DsSqlValue){.type = DS_SQL_BLOB, .data = (bytes), .size = (gssize)(length)})
#define SQL_HASH(hash) SQL_BLOB(hash, sizeof(DsHash))
#define SQL_VALUES(...)                                                                            \
  ((const DsSqlValue[]){{.type = DS_SQL_END}, ##__VA_ARGS__, {.type = DS_SQL_END}} + 1)

/* Views, triggers and virtual tables are off: what a file defines is never run. `parameters` is the
 * query part of a SQLite URI. */
void ds_sql_open(DsSql *sql, const char *path, int flags, const char *parameters);
void ds_sql_close(DsSql *sql);

/* Resets every statement, and hands over the error if there was one. */
gboolean ds_sql_finish(DsSql *sql, GError **error);

/* Records a SQLite result, unless it is a success. */
gboolean ds_sql_check(DsSql *sql, int result);
void ds_sql_damaged(DsSql *sql, const char *what);

/* Runs statements that have no parameters and are not worth caching. */
void ds_sql_script(DsSql *sql, const char *text);

/* `text` must be a literal: its address is the key of the cache. */
sqlite3_stmt *ds_sql_bind(DsSql *sql, const char *text, const DsSqlValue *values);
gboolean ds_sql_next(DsSql *sql, sqlite3_stmt *row);

/* Runs a statement to its end, and returns the first column of its first row, or 0. */
gint64 ds_sql_complete(DsSql *sql, sqlite3_stmt *row);

#define ds_sql_query(sql, text, ...) ds_sql_bind(sql, "" text, SQL_VALUES(__VA_ARGS__))
#define ds_sql_run(sql, ...) ds_sql_complete(sql, ds_sql_query(sql, __VA_ARGS__))

/* Copies of a column; NULL for SQL's NULL. Text is made valid UTF-8. */
char *ds_sql_dup_text(sqlite3_stmt *row, int column);
GBytes *ds_sql_dup_bytes(sqlite3_stmt *row, int column);
gboolean ds_sql_get_hash(sqlite3_stmt *row, int column, DsHash *hash);

/* Copies a database some pages at a time. The source must have no write under way at each step. */
sqlite3_backup *ds_sql_begin_copy(DsSql *to, DsSql *from);

G_END_DECLS
