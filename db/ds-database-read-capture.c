/* Reading a session's captures: their list, and the events, tiles and calls of each. */
#include "db/ds-database-read.h"

/* Events are read this many at a time, so that a large capture holds up no other reader. */
#define PAGE_EVENTS 32

static DsValue *
missing_value(const char *reason)
{
  DsBuffer buffer = {0};
  ds_tree_missing(&buffer, NULL, reason);
  return ds_value_from_buffer(&buffer);
}

static GStrv
read_notices(DsDatabase *self, GBytes *end_record)
{
  g_autoptr(GStrvBuilder) notices = g_strv_builder_new();
  g_autoptr(DsValue) record =
      g_bytes_get_size(end_record) ? ds_database_parse(self, end_record, NULL) : NULL;
  DsValue *list = ds_value_lookup(record, "notices");

  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    const char *notice = ds_value_get_string(ds_value_get_child(list, i), NULL);
    if (notice && *notice)
      g_strv_builder_add(notices, _(notice));
  }
  return g_strv_builder_end(notices);
}

/* Unlocks, and describes the captures numbered from `first` to `last`. */
static GPtrArray *
finish_captures(DsDatabase *self, gint64 first, gint64 last, GError **error)
{
  g_autoptr(GPtrArray) captures =
      g_ptr_array_new_with_free_func((GDestroyNotify)ds_capture_info_free);
  g_autoptr(GPtrArray) end_records = ds_bytes_array_new();

  sqlite3_stmt *row = ds_sql_query(&self->sql,
                                   "SELECT number, run, uuid, frame, surface, time, events, calls, "
                                   "bytes, level, complete, reason, last_call, end_record "
                                   "FROM capture WHERE number BETWEEN ? AND ? ORDER BY number",
                                   SQL_INT(first), SQL_INT(last));
  while (ds_sql_next(&self->sql, row)) {
    DsCaptureInfo *capture = g_new(DsCaptureInfo, 1);
    *capture = (DsCaptureInfo){
        .number = (guint)first + captures->len,
        .run = (guint)sqlite3_column_int64(row, 1),
        .uuid = ds_sql_dup_string(row, 2),
        .frame = (guint64)sqlite3_column_int64(row, 3),
        .surface = (guint)sqlite3_column_int64(row, 4),
        .time = sqlite3_column_double(row, 5),
        .events = (guint)sqlite3_column_int64(row, 6),
        .calls = (guint64)sqlite3_column_int64(row, 7),
        .bytes = (guint64)sqlite3_column_int64(row, 8),
        .level = ds_sql_dup_string(row, 9),
        .complete = sqlite3_column_int(row, 10) != 0,
        .reason = ds_sql_dup_text(row, 11),
        .last_call = ds_sql_dup_text(row, 12),
    };
    const DsOpenRun *run = ds_database_find_live_run(self, capture->run);
    capture->live = run && run->capture.number == capture->number;
    if (capture->reason && *capture->reason) {
      g_autofree char *english = capture->reason;
      capture->reason = g_strdup(_(english));
    }
    if (!capture->complete && !capture->live && !capture->reason)
      capture->reason = g_strdup(_("The recording stopped before the frame ended"));
    g_ptr_array_add(captures, capture);
    g_ptr_array_add(end_records, ds_sql_dup_record(row, 13));
  }
  if (captures->len != last - first + 1)
    ds_sql_damaged(&self->sql, _("a capture is missing"));
  if (!ds_database_unlock(self, error))
    return NULL;

  for (guint i = 0; i < captures->len; i++)
    ((DsCaptureInfo *)captures->pdata[i])->notices = read_notices(self, end_records->pdata[i]);
  return g_steal_pointer(&captures);
}

/* Locks, and returns the number of the last capture. */
static gint64
lock_captures(DsDatabase *self)
{
  ds_database_lock(self);
  sqlite3_stmt *row = ds_sql_query(
      &self->sql, "SELECT number FROM capture WHERE number NOT NULL ORDER BY number DESC LIMIT 1");
  if (!ds_sql_next(&self->sql, row))
    return 0;

  gint64 last = sqlite3_column_int64(row, 0);
  if (last < 1 || last > G_MAXINT)
    ds_sql_damaged(&self->sql, _("a capture is missing"));
  return CLAMP(last, 0, G_MAXINT);
}

static GPtrArray *
list_captures(DsSession *session, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  return finish_captures(self, 1, lock_captures(self), error);
}

static DsCaptureInfo *
get_capture(DsSession *session, guint capture, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  const guint last = (guint)lock_captures(self), number = capture ? capture : last;

  if (last == 0 && !self->sql.error)
    g_set_error_literal(&self->sql.error, DS_ERROR, DS_ERROR_NOT_FOUND,
                        _("The session has no captures; record one with --frame"));
  else if (number > last && !self->sql.error)
    g_set_error(&self->sql.error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("There is no capture %u: the session has %u"), number, last);
  g_autoptr(GPtrArray) captures = finish_captures(self, number, number, error);
  return captures ? g_ptr_array_steal_index(captures, 0) : NULL;
}

/* Locks, and returns the id by which the rows of a capture refer to it. */
static DsSqlValue
lock_capture(DsDatabase *self, guint capture)
{
  ds_database_lock(self);
  gint64 id = ds_sql_run(&self->sql, "SELECT id FROM capture WHERE number = ?", SQL_INT(capture));
  if (!id && !self->sql.error)
    g_set_error(&self->sql.error, DS_ERROR, DS_ERROR_NOT_FOUND, _("There is no capture %u"),
                capture);
  return SQL_INT(id);
}

static gboolean
visit_events(DsSession *session, guint capture, DsRecordFunc func, gpointer data, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);
  gint64 allowance = DS_LIST_ALLOWANCE;
  DsSql *sql = &self->sql;

  const gint64 last = ds_sql_run(sql, "SELECT max(event) FROM event WHERE capture_id = ?", id);
  if (last > DS_MAX_EVENTS)
    g_set_error(&sql->error, DS_ERROR, DS_ERROR_DAMAGED,
                _("Capture %u is over the limit of %d events"), capture, DS_MAX_EVENTS);
  gboolean whole =
      last > 0 || !ds_sql_run(sql, "SELECT 1 FROM event WHERE capture_id = ? LIMIT 1", id);

  for (gint64 done = 0; whole && done < last; done += PAGE_EVENTS) {
    const gint64 end = MIN(done + PAGE_EVENTS, last);
    g_autoptr(GPtrArray) page = ds_value_array_new();
    sqlite3_stmt *row = ds_sql_query(sql,
                                     "SELECT record FROM event WHERE capture_id = ? AND "
                                     "event > ? AND event <= ? ORDER BY event",
                                     id, SQL_INT(done), SQL_INT(end));

    if (!ds_database_append_records(self, row, page, &allowance, error))
      return FALSE;
    whole = page->len == end - done;
    for (guint i = 0; whole && i < page->len; i++)
      func(page->pdata[i], data);
    ds_database_lock(self);
  }
  if (!whole)
    ds_sql_damaged(sql, _("an event is missing"));
  return ds_database_unlock(self, error);
}

/* The `record` or else the `state` of one event. */
static DsValue *
read_event_tree(DsDatabase *self, guint capture, guint event, gboolean record, GError **error)
{
  DsSqlValue id = lock_capture(self, capture);
  g_autoptr(GBytes) tree = NULL;

  sqlite3_stmt *row =
      ds_sql_query(&self->sql, "SELECT state, record FROM event WHERE capture_id = ? AND event = ?",
                   id, SQL_INT(event));
  if (ds_sql_next(&self->sql, row))
    tree = record ? ds_sql_dup_record(row, 1) : ds_sql_dup_bytes(row, 0);
  else if (!self->sql.error)
    g_set_error(&self->sql.error, DS_ERROR, DS_ERROR_NOT_FOUND, _("Capture %u has no event %u"),
                capture, event);
  if (!ds_database_unlock(self, error))
    return NULL;
  return tree ? ds_database_parse(self, tree, error)
              : missing_value(_("No state was recorded for this event"));
}

static DsValue *
read_event(DsSession *session, guint capture, guint event, GError **error)
{
  return read_event_tree(DS_DATABASE(session), capture, event, TRUE, error);
}

static DsValue *
read_state(DsSession *session, guint capture, guint event, GError **error)
{
  return read_event_tree(DS_DATABASE(session), capture, event, FALSE, error);
}

static GPtrArray *
read_resources(DsSession *session, guint capture, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);
  return ds_database_finish_records(
      self,
      ds_sql_query(&self->sql,
                   "SELECT record FROM resource WHERE capture_id = ? ORDER BY serial, version", id),
      error);
}

static GPtrArray *
read_planes(DsSession *session, guint capture, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);
  return ds_database_finish_records(
      self,
      ds_sql_query(&self->sql, "SELECT record FROM plane WHERE capture_id = ? ORDER BY plane", id),
      error);
}

/* Of the columns event, after, tiles and pack. False at the end, or if the row is malformed. */
static gboolean
next_tile_row(DsSql *sql, sqlite3_stmt *row, DsTileRow *tiles)
{
  if (!ds_sql_next(sql, row))
    return FALSE;

  const gint64 event = sqlite3_column_int64(row, 0);
  const void *numbers = sqlite3_column_blob(row, 2);
  *tiles = (DsTileRow){
      .event = (guint)CLAMP(event, 0, G_MAXINT),
      .after = sqlite3_column_int(row, 1) != 0,
      .n_tiles = (guint)sqlite3_column_bytes(row, 2) / sizeof(guint32),
  };
  if (tiles->n_tiles > DS_TILES_PER_PACK || !ds_sql_get_hash(row, 3, &tiles->pack)) {
    ds_sql_damaged(sql, _("a row of tiles is malformed"));
    return FALSE;
  }
  if (tiles->n_tiles > 0)
    memcpy(tiles->tiles, numbers, tiles->n_tiles * sizeof(guint32));
  return TRUE;
}

static GArray *
read_tiles(DsSession *session, guint capture, guint plane, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(DsTileRow));

  sqlite3_stmt *row = ds_sql_query(&self->sql,
                                   "SELECT event, after, tiles, pack FROM tile_row WHERE "
                                   "capture_id = ? AND plane = ? ORDER BY event, after, sequence",
                                   id, SQL_INT(plane));
  for (DsTileRow tiles; next_tile_row(&self->sql, row, &tiles);)
    if (tiles.n_tiles > 0)
      g_array_append_val(rows, tiles);
  return ds_database_unlock(self, error) ? g_steal_pointer(&rows) : NULL;
}

static GArray *
read_newest_tiles(DsSession *session, guint capture, guint plane, guint event, guint n_tiles,
                  GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(DsTileRow));
  g_autofree guint8 *seen = g_malloc0(n_tiles + 1);
  DsSqlValue id = lock_capture(self, capture);
  DsTileRow tiles;

  sqlite3_stmt *row = ds_sql_query(&self->sql,
                                   "SELECT event, after, tiles, pack FROM tile_row "
                                   "WHERE capture_id = ? AND plane = ? AND event <= ? "
                                   "ORDER BY event DESC, after DESC, sequence DESC",
                                   id, SQL_INT(plane), SQL_INT(event));
  for (guint left = n_tiles; left > 0 && next_tile_row(&self->sql, row, &tiles);) {
    const guint before = left;
    for (guint slot = 0; slot < tiles.n_tiles; slot++) {
      const guint32 tile = tiles.tiles[slot];
      if (tile < n_tiles && !seen[tile]) {
        seen[tile] = TRUE;
        left--;
      }
    }
    if (left < before)
      g_array_append_val(found, tiles);
  }
  if (!ds_database_unlock(self, error))
    return NULL;

  GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(DsTileRow), found->len);
  for (guint i = found->len; i-- > 0;)
    g_array_append_val(rows, g_array_index(found, DsTileRow, i));
  return rows;
}

/* Appends the calls from `next` on that one chunk holds. Past the last call it appends none. */
static gboolean
read_call_chunk(DsDatabase *self, guint capture, guint64 next, guint wanted, GPtrArray *calls,
                GError **error)
{
  DsSqlValue id = lock_capture(self, capture);
  g_autoptr(GBytes) record = NULL;
  guint64 skip = 0, count = 0;

  sqlite3_stmt *row = ds_sql_query(&self->sql,
                                   "SELECT first, count, record FROM call_chunk WHERE capture_id = "
                                   "? AND first <= ? ORDER BY first DESC LIMIT 1",
                                   id, SQL_INT(next));
  if (ds_sql_next(&self->sql, row)) {
    skip = next - (guint64)sqlite3_column_int64(row, 0);
    count = (guint64)sqlite3_column_int64(row, 1);
    record = ds_sql_dup_record(row, 2);
    if (count > DS_MAX_CHUNK_CALLS)
      ds_sql_damaged(&self->sql, _("a chunk of calls is malformed"));
  }
  if (!ds_database_unlock(self, error))
    return FALSE;
  if (skip >= count)
    return TRUE;

  g_autoptr(DsValue) chunk = ds_database_parse(self, record, NULL);
  const char *reason = ds_value_get_missing(chunk, "calls");
  g_autoptr(DsValue) missing = missing_value(reason ? reason : _("The call could not be read"));
  DsValue *list = ds_value_lookup(chunk, "calls");
  for (guint i = (guint)skip; i < count && calls->len < wanted; i++)
    g_ptr_array_add(
        calls,
        ds_value_ref(i < ds_value_get_n_children(list) ? ds_value_get_child(list, i) : missing));
  return TRUE;
}

static GPtrArray *
read_calls(DsSession *session, guint capture, guint64 first, guint count, GError **error)
{
  g_autoptr(GPtrArray) calls = ds_value_array_new();
  guint before;

  do {
    before = calls->len;
    if (!read_call_chunk(DS_DATABASE(session), capture, first + before, count, calls, error))
      return NULL;
  } while (calls->len > before && calls->len < count);
  return g_steal_pointer(&calls);
}

static GBytes *
read_thumbnail(DsSession *session, guint capture, guint *width, guint *height, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);
  DsHash hash;

  sqlite3_stmt *row = ds_sql_query(
      &self->sql, "SELECT thumbnail, thumbnail_width, thumbnail_height FROM capture WHERE id = ?",
      id);
  gboolean found = ds_sql_next(&self->sql, row) && ds_sql_get_hash(row, 0, &hash);
  *width = found ? (guint)CLAMP(sqlite3_column_int(row, 1), 1, DS_THUMBNAIL_SIDE) : 0;
  *height = found ? (guint)CLAMP(sqlite3_column_int(row, 2), 1, DS_THUMBNAIL_SIDE) : 0;
  if (!ds_database_unlock(self, error))
    return NULL;

  g_autoptr(GBytes) pixels = found ? ds_database_read_blob(session, &hash, NULL) : NULL;
  if (pixels && g_bytes_get_size(pixels) == (gsize)*width * *height * 4)
    return g_steal_pointer(&pixels);
  g_set_error(error, DS_ERROR, DS_ERROR_UNAVAILABLE, _("Capture %u has no thumbnail"), capture);
  return NULL;
}

void
ds_database_init_capture_reading(DsSessionInterface *iface)
{
  iface->list_captures = list_captures;
  iface->get_capture = get_capture;
  iface->visit_events = visit_events;
  iface->read_event = read_event;
  iface->read_state = read_state;
  iface->read_resources = read_resources;
  iface->read_planes = read_planes;
  iface->read_tiles = read_tiles;
  iface->read_newest_tiles = read_newest_tiles;
  iface->read_calls = read_calls;
  iface->read_thumbnail = read_thumbnail;
}
