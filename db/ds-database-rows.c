/* Turning the rows of a query into values. */
#include "db/ds-database-read.h"

#define RECORD_ALLOWANCE ((gint64)16 << 10)

GPtrArray *
ds_bytes_array_new(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

GPtrArray *
ds_value_array_new(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)ds_value_unref);
}

static GBytes *
resolve(const DsHash *hash, gpointer session, GError **error)
{
  return ds_database_read_blob(session, hash, error);
}

DsValue *
ds_database_parse(DsDatabase *self, GBytes *record, GError **error)
{
  return ds_value_parse(record, resolve, self, error);
}

DsValue *
ds_database_parse_in_list(DsDatabase *self, GBytes *record, gint64 *allowance, GError **error)
{
  *allowance += RECORD_ALLOWANCE + 16 * (gint64)g_bytes_get_size(record);
  return ds_value_parse_within(record, resolve, self, allowance, error);
}

DsValue *
ds_value_from_buffer(DsBuffer *buffer)
{
  g_autoptr(GBytes) bytes = g_bytes_new(buffer->data, buffer->length);
  ds_buffer_clear(buffer);
  return ds_value_parse(bytes, NULL, NULL, NULL);
}

GBytes *
ds_sql_dup_record(sqlite3_stmt *row, int column)
{
  GBytes *bytes = ds_sql_dup_bytes(row, column);
  return bytes ? bytes : g_bytes_new(NULL, 0);
}

char *
ds_sql_dup_string(sqlite3_stmt *row, int column)
{
  char *text = ds_sql_dup_text(row, column);
  return text ? text : g_strdup("");
}

gboolean
ds_database_append_records(DsDatabase *self, sqlite3_stmt *row, GPtrArray *values,
                           gint64 *allowance, GError **error)
{
  g_autoptr(GPtrArray) records = ds_bytes_array_new();

  while (ds_sql_next(&self->sql, row))
    g_ptr_array_add(records, ds_sql_dup_record(row, 0));
  if (!ds_database_unlock(self, error))
    return FALSE;
  for (guint i = 0; i < records->len; i++) {
    DsValue *value = ds_database_parse_in_list(self, records->pdata[i], allowance, error);
    if (!value)
      return FALSE;
    g_ptr_array_add(values, value);
  }
  return TRUE;
}

GPtrArray *
ds_database_finish_records(DsDatabase *self, sqlite3_stmt *row, GError **error)
{
  g_autoptr(GPtrArray) values = ds_value_array_new();

  if (!ds_database_append_records(self, row, values, &(gint64){DS_LIST_ALLOWANCE}, error))
    return NULL;
  return g_steal_pointer(&values);
}
