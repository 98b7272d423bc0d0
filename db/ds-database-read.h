/* What the files that implement DsSession share. Rows are copied under the lock, and trees are
 * decoded after it, since following a link takes the lock again. */
#pragma once

#include "db/ds-database-private.h"

G_BEGIN_DECLS

/* Links let each of many small records stand for a large one. A list of them starts with an
 * allowance of this much memory, which each record adds to and takes from. */
#define DS_LIST_ALLOWANCE ((gint64)64 << 20)

/* These two follow links, and so must not have the lock. */
DsValue *ds_database_parse(DsDatabase *self, GBytes *record, GError **error);
DsValue *ds_database_parse_in_list(DsDatabase *self, GBytes *record, gint64 *allowance,
                                   GError **error);

/* Both unlock, and decode the first column of each row. */
GPtrArray *ds_database_finish_records(DsDatabase *self, sqlite3_stmt *row, GError **error);
gboolean ds_database_append_records(DsDatabase *self, sqlite3_stmt *row, GPtrArray *values,
                                    gint64 *allowance, GError **error);

/* Empties the buffer. */
DsValue *ds_value_from_buffer(DsBuffer *buffer);
GPtrArray *ds_value_array_new(void);
GPtrArray *ds_bytes_array_new(void);

/* Copies of a column, which are empty for SQL's NULL. */
GBytes *ds_sql_dup_record(sqlite3_stmt *row, int column);
char *ds_sql_dup_string(sqlite3_stmt *row, int column);

/* The run, if this process is recording it. */
DsOpenRun *ds_database_find_live_run(DsDatabase *self, guint number);

void ds_database_init_capture_reading(DsSessionInterface *iface);

G_END_DECLS
