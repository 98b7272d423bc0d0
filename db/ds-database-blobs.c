/* Storing, caching and decoding blobs. */
#include "db/ds-database-private.h"

char *
ds_hash_to_string(const DsHash *hash)
{
  GString *text = g_string_new(NULL);
  for (gsize i = 0; i < sizeof hash->bytes; i++)
    g_string_append_printf(text, "%02x", hash->bytes[i]);
  return g_string_free(text, FALSE);
}

static gboolean
describe(sqlite3_stmt *row, DsBlob *blob)
{
  gint64 size = sqlite3_column_int64(row, 2);
  blob->encoding = (DsBlobEncoding)sqlite3_column_int(row, 1);
  blob->size = (gsize)size;
  blob->data = sqlite3_column_blob(row, 3);
  blob->data_size = (gsize)sqlite3_column_bytes(row, 3);
  return ds_sql_get_hash(row, 0, &blob->hash) && size >= 0 && size <= (gint64)DS_BLOB_MAX_SIZE;
}

static GBytes *
decode(const DsBlob *blob)
{
  g_autofree void *data = g_try_malloc(MAX(blob->size, 1));
  if (!data || !ds_blob_decode(blob, data))
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&data), blob->size);
}

GBytes *
ds_blob_row_decode(sqlite3_stmt *row)
{
  DsBlob blob;
  return describe(row, &blob) ? decode(&blob) : NULL;
}

static sqlite3_stmt *
find_row(DsSql *sql, const DsHash *hash)
{
  sqlite3_stmt *row = ds_sql_query(
      sql, "SELECT hash, encoding, size, data FROM blob WHERE hash = ?", SQL_HASH(hash));
  return ds_sql_next(sql, row) ? row : NULL;
}

gboolean
ds_blob_is_sound(DsSql *sql, const DsHash *hash)
{
  sqlite3_stmt *row = find_row(sql, hash);
  g_autoptr(GBytes) bytes = row ? ds_blob_row_decode(row) : NULL;

  sqlite3_reset(row);
  return bytes != NULL;
}

void
ds_database_store_blob(DsDatabase *self, const DsBlob *blob)
{
  const DsSqlValue *values = SQL_VALUES(SQL_HASH(&blob->hash), SQL_INT(blob->encoding),
                                        SQL_INT(blob->size), SQL_BLOB(blob->data, blob->data_size));
  DsSql *sql = &self->sql;

  if (!ds_sql_complete(sql, ds_sql_bind(sql,
                                        "SELECT 1 FROM blob WHERE hash = ? AND encoding = ? AND "
                                        "size = ? AND data = ?",
                                        values)) &&
      !ds_blob_is_sound(sql, &blob->hash))
    ds_sql_complete(sql,
                    ds_sql_bind(sql, "INSERT OR REPLACE INTO blob VALUES (?, ?, ?, ?)", values));
}

GBytes *
ds_database_read_blob(DsSession *session, const DsHash *hash, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GBytes) stored = NULL;
  DsBlob blob = {0};

  ds_database_lock(self);
  g_autoptr(GBytes) bytes = ds_cache_get(&self->blobs, hash);
  sqlite3_stmt *row = bytes ? NULL : find_row(&self->sql, hash);
  if (row && describe(row, &blob))
    stored = g_bytes_new(blob.data, blob.data_size);
  if (!ds_database_unlock(self, error))
    return NULL;
  if (bytes)
    return g_steal_pointer(&bytes);

  /* Decoding is the slow part, so other threads go on meanwhile. */
  if (stored) {
    blob.data = g_bytes_get_data(stored, NULL);
    bytes = decode(&blob);
  }
  if (!bytes) {
    g_autofree char *name = ds_hash_to_string(hash);
    if (blob.size > DS_BLOB_MAX_SIZE)
      g_set_error(error, DS_ERROR, DS_ERROR_DAMAGED, _("Blob %s is over the limit of %d MiB"), name,
                  (int)(DS_BLOB_MAX_SIZE >> 20));
    else
      g_set_error(error, DS_ERROR, DS_ERROR_DAMAGED,
                  row ? _("Blob %s is damaged") : _("Blob %s is not in the session"), name);
    return NULL;
  }
  g_mutex_lock(&self->lock);
  ds_cache_put(&self->blobs, hash, bytes);
  g_mutex_unlock(&self->lock);
  return g_steal_pointer(&bytes);
}

gboolean
ds_database_follow(DsDatabase *self, DsNode *node, GPtrArray *keep)
{
  if (node->type != DS_NODE_LINK)
    return TRUE;

  GBytes *bytes = ds_cache_get(&self->blobs, &node->hash);
  if (!bytes) {
    sqlite3_stmt *row = find_row(&self->sql, &node->hash);
    bytes = row ? ds_blob_row_decode(row) : NULL;
    sqlite3_reset(row);
  }
  if (!bytes)
    return FALSE;
  g_ptr_array_add(keep, bytes);
  DsTreeReader reader = ds_tree_reader(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  return ds_tree_next(&reader, node);
}

gboolean
ds_database_find(DsDatabase *self, const DsNode *group, const char *name, DsNode *child,
                 GPtrArray *keep)
{
  return ds_node_find(group, name, child) && ds_database_follow(self, child, keep);
}
