/* Verifying a session: SQLite's own structures, each blob, each reference to one, and each tile. */
#include "db/ds-database-private.h"

#include <math.h>

#define MAX_FAULTS 1000

typedef struct {
  DsDatabase *database;
  GCancellable *cancellable;
  GPtrArray *faults;
  GHashTable *seen; /* blobs that have been reported, or followed as links */
} Check;

static gboolean
should_go_on(Check *check)
{
  return check->faults->len < MAX_FAULTS && !g_cancellable_is_cancelled(check->cancellable);
}

G_GNUC_PRINTF(2, 3)
static void
report(Check *check, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(check->faults, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

static void
report_error(Check *check, GError **error)
{
  if (*error)
    report(check, "%s", (*error)->message);
  g_clear_error(error);
}

static gboolean
first_sight(Check *check, const DsHash *hash)
{
  return !g_hash_table_contains(check->seen, hash) &&
         g_hash_table_add(check->seen, g_memdup2(hash, sizeof *hash));
}

static void
check_structure(Check *check, DsSql *sql)
{
  sqlite3_stmt *row = ds_sql_query(sql, "PRAGMA integrity_check");
  while (ds_sql_next(sql, row)) {
    g_autofree char *finding = ds_sql_dup_text(row, 0);
    if (finding && !g_str_equal(finding, "ok"))
      report(check, _("The database is damaged: %s"), g_strdelimit(finding, "\n", ' '));
  }
}

static void
check_blobs(Check *check, DsSql *sql)
{
  sqlite3_stmt *row = ds_sql_query(sql, "SELECT hash, encoding, size, data FROM blob");
  while (should_go_on(check) && ds_sql_next(sql, row)) {
    g_autoptr(GBytes) bytes = ds_blob_row_decode(row);
    DsHash hash = {0};
    if (bytes)
      continue;
    ds_sql_get_hash(row, 0, &hash);
    first_sight(check, &hash);
    g_autofree char *name = ds_hash_to_string(&hash);
    report(check, _("Blob %s is damaged"), name);
  }
}

static gboolean
check_presence(Check *check, const DsHash *hash)
{
  if (ds_sql_run(&check->database->sql, "SELECT 1 FROM blob WHERE hash = ?", SQL_HASH(hash)))
    return TRUE;
  g_autofree char *name = ds_hash_to_string(hash);
  if (!check->database->sql.error && first_sight(check, hash))
    report(check, _("Blob %s is not in the session"), name);
  return FALSE;
}

/* FALSE if the tree is malformed. */
static gboolean
check_node(Check *check, DsNode node, guint depth)
{
  DsNode child;

  if (depth > 2 * DS_TREE_MAX_DEPTH)
    return FALSE;
  if (node.type == DS_NODE_BLOB)
    check_presence(check, &node.hash);
  if (node.type == DS_NODE_LINK && check_presence(check, &node.hash) &&
      first_sight(check, &node.hash)) {
    g_autoptr(GPtrArray) keep = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return ds_database_follow(check->database, &node, keep) && check_node(check, node, depth + 1);
  }
  if (node.type != DS_NODE_GROUP && node.type != DS_NODE_LIST)
    return TRUE;

  DsTreeReader reader = ds_tree_reader(node.data, node.size);
  while (ds_tree_next(&reader, &child))
    if (!check_node(check, child, depth + 1))
      return FALSE;
  return !reader.failed;
}

static void
check_records(Check *check, DsSql *sql)
{
  sqlite3_stmt *row = ds_sql_query(
      sql, "SELECT 'run', rowid, process FROM run WHERE process NOT NULL "
           "UNION ALL SELECT 'run', rowid, counters FROM run WHERE counters NOT NULL "
           "UNION ALL SELECT 'context', rowid, record FROM context "
           "UNION ALL SELECT 'report', rowid, record FROM report "
           "UNION ALL SELECT 'capture', rowid, begin_record FROM capture "
           "UNION ALL SELECT 'capture', rowid, end_record FROM capture WHERE end_record NOT NULL "
           "UNION ALL SELECT 'event', rowid, record FROM event "
           "UNION ALL SELECT 'event', rowid, state FROM event WHERE state NOT NULL "
           "UNION ALL SELECT 'resource', rowid, record FROM resource "
           "UNION ALL SELECT 'plane', rowid, record FROM plane "
           "UNION ALL SELECT 'call_chunk', rowid, record FROM call_chunk");
  while (should_go_on(check) && ds_sql_next(sql, row)) {
    const void *record = sqlite3_column_blob(row, 2);
    DsTreeReader reader = ds_tree_reader(record, (gsize)sqlite3_column_bytes(row, 2));
    DsNode node;
    if (!ds_tree_next(&reader, &node) || !check_node(check, node, 0))
      report(check, _("The record in row %lld of the table “%s” is malformed"),
             sqlite3_column_int64(row, 1), sqlite3_column_text(row, 0));
  }
}

static void
check_totals(Check *check, DsSql *sql)
{
  sqlite3_stmt *row =
      ds_sql_query(sql, "SELECT number FROM capture WHERE events != (SELECT count(*) FROM event "
                        "WHERE capture_id = id) "
                        "OR calls != (SELECT total(count) FROM call_chunk WHERE capture_id = id)");
  while (ds_sql_next(sql, row))
    report(check, _("Capture %d has lost events or calls"), sqlite3_column_int(row, 0));
}

/* Columns 4 and 5 are the PLANE record and the tile numbers. */
static gboolean
tiles_decode(DsTileCodec *codec, sqlite3_stmt *row, GBytes *pack)
{
  const void *record = sqlite3_column_blob(row, 4);
  DsTreeReader reader = ds_tree_reader(record, (gsize)sqlite3_column_bytes(row, 4));
  const void *numbers = sqlite3_column_blob(row, 5);
  guint count = (guint)sqlite3_column_bytes(row, 5) / sizeof(guint32);
  guint8 pixels[DS_TILE_MAX_SIZE];
  DsNode plane, field;
  DsPixelFormat format;
  DsTileRect rect;

  if (count > DS_TILES_PER_PACK || !ds_tree_next(&reader, &plane) ||
      !ds_node_find(&plane, "format", &field) || !ds_pixel_format_parse(&field, &format))
    return FALSE;
  gsize pixel_size = ds_pixel_format_size(&format);
  for (guint slot = 0; slot < count; slot++)
    if (!ds_tile_rect((guint32)ds_node_get_int(&plane, "width", 0),
                      (guint32)ds_node_get_int(&plane, "height", 0),
                      (guint32)ds_scalar_read(DS_SCALAR_U32, numbers, slot), &rect) ||
        !ds_tile_decode(codec, g_bytes_get_data(pack, NULL), g_bytes_get_size(pack), slot, pixels,
                        DS_TILE_SIDE * pixel_size, &rect, pixel_size))
      return FALSE;
  return TRUE;
}

static void
check_tiles(Check *check, DsSql *sql)
{
  DsTileCodec *codec = ds_tile_codec_new();
  if (!codec)
    ds_sql_check(sql, SQLITE_NOMEM);

  sqlite3_stmt *row = ds_sql_query(
      sql, "SELECT pack, encoding, size, data, record, tiles, number, plane, event FROM tile_row "
           "JOIN capture ON id = capture_id LEFT JOIN plane USING (capture_id, plane) LEFT JOIN "
           "blob ON hash = pack");
  while (should_go_on(check) && ds_sql_next(sql, row)) {
    g_autoptr(GBytes) pack = ds_blob_row_decode(row);
    if (!pack || !tiles_decode(codec, row, pack))
      report(check, _("In capture %d, tiles of plane %d at event %d cannot be read"),
             sqlite3_column_int(row, 6), sqlite3_column_int(row, 7), sqlite3_column_int(row, 8));
  }
  ds_tile_codec_free(codec);
}

static void
check_samples(Check *check, const DsRunInfo *run, const DsSurfaceInfo *surface)
{
  guint n_counters = CLAMP(ds_value_get_n_children(run->counters), 1, DS_MAX_COUNTERS);
  g_autoptr(GError) error = NULL;

  for (guint i = 0; i < n_counters && !error && should_go_on(check); i++) {
    DsSeries series = {run->number, surface->surface, i};
    g_autoptr(GArray) samples =
        ds_session_read_samples(DS_SESSION(check->database), &series, -INFINITY, INFINITY, &error);
    if (samples && samples->len < surface->frames)
      g_set_error(&error, DS_ERROR, DS_ERROR_DAMAGED, _("Run %u has lost counter samples"),
                  run->number);
  }
  report_error(check, &error);
}

GPtrArray *
ds_database_check(DsDatabase *self, GCancellable *cancellable, GError **error)
{
  static void (*const passes[])(Check *, DsSql *) = {check_structure, check_blobs, check_records,
                                                     check_totals, check_tiles};
  g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) seen = ds_hash_table_new(NULL);
  g_autoptr(GError) fault = NULL;
  Check check = {self, cancellable, faults, seen};

  for (gsize i = 0; i < G_N_ELEMENTS(passes) && should_go_on(&check); i++) {
    ds_database_lock(self);
    passes[i](&check, &self->sql);
    if (!ds_database_unlock(self, &fault) && fault->code != DS_ERROR_DAMAGED) {
      g_propagate_error(error, g_steal_pointer(&fault));
      return NULL;
    }
    report_error(&check, &fault);
  }

  g_autoptr(GPtrArray) captures = ds_session_list_captures(DS_SESSION(self), &fault);
  g_autoptr(GPtrArray) runs = captures ? ds_session_list_runs(DS_SESSION(self), &fault) : NULL;
  report_error(&check, &fault);
  for (guint i = 0; runs && i < runs->len; i++) {
    const DsRunInfo *run = runs->pdata[i];
    for (guint j = 0; j < run->surfaces->len; j++)
      check_samples(&check, run, &g_array_index(run->surfaces, DsSurfaceInfo, j));
  }
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&faults);
}
