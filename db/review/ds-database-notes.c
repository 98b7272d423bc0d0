/* The DsNoteStore. */
#include "db/ds-database-read.h"

static void
insert_record(DsSql *sql, gpointer data)
{
  const DsNoteRecord *record = data;

  ds_sql_run(sql,
             "INSERT OR ABORT INTO note VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, "
             "nullif(?, 0), ?) ON CONFLICT (id) DO NOTHING",
             SQL_TEXT(record->id), SQL_INT(record->created), SQL_TEXT(record->kind),
             SQL_TEXT(record->author), SQL_TEXT(record->text), SQL_TEXT(record->parent),
             SQL_TEXT(record->run), SQL_INT(record->frame), SQL_TEXT(record->capture),
             SQL_INT(record->event), SQL_TEXT(record->anchor));
}

static gboolean
append(DsNoteStore *store, const DsNoteRecord *record, GError **error)
{
  DsDatabase *self = DS_DATABASE(store);

  if (!ds_database_change(self, FALSE, insert_record, (gpointer)record, error))
    return FALSE;

  /* Only now: a copy that is followed later is given the note then. */
  g_autofree char *copy = ds_database_dup_saved_copy(self);
  return !copy || ds_change_file(copy, FALSE, insert_record, (gpointer)record, error);
}

static GPtrArray *
read_records(DsNoteStore *store, GError **error)
{
  DsDatabase *self = DS_DATABASE(store);
  g_autoptr(GPtrArray) records =
      g_ptr_array_new_with_free_func((GDestroyNotify)ds_note_record_free);

  ds_database_lock(self);
  sqlite3_stmt *row =
      ds_sql_query(&self->sql, "SELECT id, created, kind, author, text, parent, run_uuid, frame, "
                               "capture_uuid, event, anchor FROM note ORDER BY created, id");
  while (ds_sql_next(&self->sql, row)) {
    DsNoteRecord *record = g_new(DsNoteRecord, 1);
    *record = (DsNoteRecord){
        .id = ds_sql_dup_string(row, 0),
        .created = sqlite3_column_int64(row, 1),
        .kind = ds_sql_dup_string(row, 2),
        .author = ds_sql_dup_text(row, 3),
        .text = ds_sql_dup_string(row, 4),
        .parent = ds_sql_dup_text(row, 5),
        .run = ds_sql_dup_text(row, 6),
        .frame = (guint64)sqlite3_column_int64(row, 7),
        .capture = ds_sql_dup_text(row, 8),
        .event = (guint)sqlite3_column_int64(row, 9),
        .anchor = ds_sql_dup_text(row, 10),
    };
    g_ptr_array_add(records, record);
  }
  return ds_database_unlock(self, error) ? g_steal_pointer(&records) : NULL;
}

void
ds_database_note_store_init(DsNoteStoreInterface *iface)
{
  iface->read = read_records;
  iface->append = append;
}
