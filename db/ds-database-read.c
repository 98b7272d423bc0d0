/* The DsSession. Rows are copied under the lock, and trees are decoded after it, since following a
 * link takes the lock again. */
#include "db/ds-database-private.h"

#include <math.h>

#include "db/ds-numbers.h"

/* Links let each of many small records stand for a large one. A list of them may take this much
 * memory, and this much more for each. */
#define LIST_ALLOWANCE ((gint64)64 << 20)
#define RECORD_ALLOWANCE ((gint64)16 << 10)

static GPtrArray *
new_bytes_array(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

static GPtrArray *
new_value_array(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify)ds_value_unref);
}

static GBytes *
resolve(const DsHash *hash, gpointer session, GError **error)
{
  return ds_database_read_blob(session, hash, error);
}

static DsValue *
parse_in_list(DsDatabase *self, GBytes *record, gint64 *allowance, GError **error)
{
  *allowance += RECORD_ALLOWANCE + 16 * (gint64)g_bytes_get_size(record);
  return ds_value_parse_within(record, resolve, self, allowance, error);
}

/* Empties the buffer. */
static DsValue *
value_from_buffer(DsBuffer *buffer)
{
  g_autoptr(GBytes) bytes = g_bytes_new(buffer->data, buffer->length);
  ds_buffer_clear(buffer);
  return ds_value_parse(bytes, NULL, NULL, NULL);
}

static DsValue *
missing_value(const char *reason)
{
  DsBuffer buffer = {0};
  ds_tree_missing(&buffer, NULL, reason);
  return value_from_buffer(&buffer);
}

static GBytes *
dup_record(sqlite3_stmt *row, int column)
{
  GBytes *bytes = ds_sql_dup_bytes(row, column);
  return bytes ? bytes : g_bytes_new(NULL, 0);
}

static char *
dup_text(sqlite3_stmt *row, int column)
{
  char *text = ds_sql_dup_text(row, column);
  return text ? text : g_strdup("");
}

/* Unlocks, and decodes the first column of each row. */
static GPtrArray *
finish_records(DsDatabase *self, sqlite3_stmt *row, GError **error)
{
  g_autoptr(GPtrArray) records = new_bytes_array();
  g_autoptr(GPtrArray) values = new_value_array();
  gint64 allowance = LIST_ALLOWANCE;

  while (ds_sql_next(&self->sql, row))
    g_ptr_array_add(records, dup_record(row, 0));
  if (!ds_database_unlock(self, error))
    return NULL;
  for (guint i = 0; i < records->len; i++) {
    DsValue *value = parse_in_list(self, records->pdata[i], &allowance, error);
    if (!value)
      return NULL;
    g_ptr_array_add(values, value);
  }
  return g_steal_pointer(&values);
}

/* Unlocks, and decodes the first column of the only row. */
static DsValue *
finish_record(DsDatabase *self, sqlite3_stmt *row)
{
  g_autoptr(GPtrArray) values = finish_records(self, row, NULL);
  return values && values->len ? g_ptr_array_steal_index(values, 0) : NULL;
}

/* Each row becomes a group with a field for each column. */
static GPtrArray *
rows_as_values(DsSql *sql, sqlite3_stmt *row)
{
  GPtrArray *values = new_value_array();

  while (ds_sql_next(sql, row)) {
    DsBuffer buffer = {0};
    size_t group = ds_tree_group(&buffer, NULL);
    for (int i = 0; i < sqlite3_column_count(row); i++)
      if (sqlite3_column_type(row, i) == SQLITE_INTEGER)
        ds_tree_int(&buffer, sqlite3_column_name(row, i), sqlite3_column_int64(row, i));
      else
        ds_tree_string(&buffer, sqlite3_column_name(row, i),
                       (const char *)sqlite3_column_text(row, i));
    ds_tree_end(&buffer, group);
    g_ptr_array_add(values, value_from_buffer(&buffer));
  }
  return values;
}

static void
time_surface(DsSql *sql, const DsRunInfo *run, DsSurfaceInfo *surface)
{
  DsSqlValue number = SQL_INT(run->number), id = SQL_INT(surface->surface);
  DsSqlValue counter = SQL_INT(ds_run_info_find_counter(run, "frame_time"));
  double first[DS_CHUNK_FRAMES];

  sqlite3_stmt *row = ds_sql_query(sql,
                                   "SELECT total(count), total(sum) FROM counter_summary "
                                   "WHERE run = ? AND surface = ? AND counter = ? AND level = ?",
                                   number, id, counter, SQL_INT(DS_SUMMARY_LEVELS - 1));
  if (!ds_sql_next(sql, row))
    return;
  surface->timed_frames = (guint64)sqlite3_column_int64(row, 0);
  surface->timed_seconds = sqlite3_column_double(row, 1) / 1000;

  row = ds_sql_query(sql,
                     "SELECT samples FROM counter_chunk "
                     "WHERE run = ? AND surface = ? AND counter = ? AND chunk = 0",
                     number, id, counter);
  if (surface->timed_frames > 0 && ds_sql_next(sql, row) &&
      ds_numbers_parse((const char *)sqlite3_column_text(row, 0), first, DS_CHUNK_FRAMES) > 0 &&
      !isnan(first[0])) {
    surface->timed_frames--;
    surface->timed_seconds -= first[0] / 1000;
  }
}

static gboolean
describe_run(DsDatabase *self, DsRunInfo *run, GError **error)
{
  DsSql *sql = &self->sql;
  DsSqlValue number = SQL_INT(run->number);

  ds_database_lock(self);
  run->process = finish_record(
      self,
      ds_sql_query(sql, "SELECT process FROM run WHERE run = ? AND process NOT NULL", number));

  ds_database_lock(self);
  g_autoptr(DsValue) counters = finish_record(
      self,
      ds_sql_query(sql, "SELECT counters FROM run WHERE run = ? AND counters NOT NULL", number));
  DsValue *list = ds_value_lookup(counters, "counters");
  run->counters = list ? ds_value_ref(list) : NULL;

  ds_database_lock(self);
  run->notes = rows_as_values(
      sql,
      ds_sql_query(
          sql,
          "SELECT text, frame FROM note WHERE run_uuid = ? AND kind = 'program' ORDER BY rowid",
          SQL_TEXT(run->uuid)));
  run->build_info = rows_as_values(
      sql,
      ds_sql_query(sql, "SELECT key, value FROM build_info WHERE run = ? ORDER BY key", number));
  run->surfaces = g_array_new(FALSE, FALSE, sizeof(DsSurfaceInfo));
  sqlite3_stmt *row = ds_sql_query(sql,
                                   "SELECT surface, frames, first_time, last_time FROM surface "
                                   "WHERE run = ? ORDER BY frames DESC, surface",
                                   number);
  while (ds_sql_next(sql, row)) {
    DsSurfaceInfo surface = {
        .surface = (guint)sqlite3_column_int64(row, 0),
        .frames = (guint64)sqlite3_column_int64(row, 1),
        .first_time = sqlite3_column_double(row, 2),
        .last_time = sqlite3_column_double(row, 3),
    };
    time_surface(sql, run, &surface);
    g_array_append_val(run->surfaces, surface);
  }
  run->contexts = finish_records(
      self, ds_sql_query(sql, "SELECT record FROM context WHERE run = ? ORDER BY context", number),
      error);
  return run->contexts != NULL;
}

static DsOpenRun *
find_live_run(DsDatabase *self, guint number)
{
  DsOpenRun *run = g_hash_table_lookup(self->runs, GUINT_TO_POINTER(number));
  return run && !run->ended ? run : NULL;
}

static GPtrArray *
list_runs(DsSession *session, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)ds_run_info_free);

  ds_database_lock(self);
  ds_database_flush(self);
  sqlite3_stmt *row = ds_sql_query(
      &self->sql,
      "SELECT run, uuid, target, started, ending, frames, seconds FROM run ORDER BY run");
  while (ds_sql_next(&self->sql, row)) {
    DsRunInfo *run = g_new(DsRunInfo, 1);
    *run = (DsRunInfo){
        .number = runs->len + 1,
        .uuid = dup_text(row, 1),
        .target = dup_text(row, 2),
        .started = sqlite3_column_int64(row, 3),
        .live = find_live_run(self, runs->len + 1) != NULL,
        .ending = ds_sql_dup_text(row, 4),
        .frames = (guint64)sqlite3_column_int64(row, 5),
        .seconds = sqlite3_column_double(row, 6),
    };
    g_ptr_array_add(runs, run);
    if (sqlite3_column_int64(row, 0) != run->number)
      ds_sql_damaged(&self->sql, _("a run is missing"));
  }
  if (!ds_database_unlock(self, error))
    return NULL;

  for (guint i = 0; i < runs->len; i++)
    if (!describe_run(self, runs->pdata[i], error))
      return NULL;
  return g_steal_pointer(&runs);
}

static GStrv
read_notices(DsDatabase *self, GBytes *end_record)
{
  g_autoptr(GStrvBuilder) notices = g_strv_builder_new();
  g_autoptr(DsValue) record =
      g_bytes_get_size(end_record) ? ds_value_parse(end_record, resolve, self, NULL) : NULL;
  DsValue *list = ds_value_lookup(record, "notices");

  for (guint i = 0; i < ds_value_get_n_children(list); i++) {
    const char *notice = ds_value_get_string(ds_value_get_child(list, i), NULL);
    if (notice && *notice)
      g_strv_builder_add(notices, _(notice));
  }
  return g_strv_builder_end(notices);
}

static GPtrArray *
list_captures(DsSession *session, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GPtrArray) captures =
      g_ptr_array_new_with_free_func((GDestroyNotify)ds_capture_info_free);
  g_autoptr(GPtrArray) end_records = new_bytes_array();

  ds_database_lock(self);
  sqlite3_stmt *row =
      ds_sql_query(&self->sql, "SELECT number, run, uuid, frame, surface, time, events, calls, "
                               "bytes, level, complete, reason, last_call, end_record "
                               "FROM capture WHERE number NOT NULL ORDER BY number");
  while (ds_sql_next(&self->sql, row)) {
    DsCaptureInfo *capture = g_new(DsCaptureInfo, 1);
    *capture = (DsCaptureInfo){
        .number = captures->len + 1,
        .run = (guint)sqlite3_column_int64(row, 1),
        .uuid = dup_text(row, 2),
        .frame = (guint64)sqlite3_column_int64(row, 3),
        .surface = (guint)sqlite3_column_int64(row, 4),
        .time = sqlite3_column_double(row, 5),
        .events = (guint)sqlite3_column_int64(row, 6),
        .calls = (guint64)sqlite3_column_int64(row, 7),
        .bytes = (guint64)sqlite3_column_int64(row, 8),
        .level = dup_text(row, 9),
        .complete = sqlite3_column_int(row, 10) != 0,
        .reason = ds_sql_dup_text(row, 11),
        .last_call = ds_sql_dup_text(row, 12),
    };
    const DsOpenRun *run = find_live_run(self, capture->run);
    capture->live = run && run->capture.number == capture->number;
    if (capture->reason && *capture->reason) {
      g_autofree char *english = capture->reason;
      capture->reason = g_strdup(_(english));
    }
    if (!capture->complete && !capture->live && !capture->reason)
      capture->reason = g_strdup(_("The recording stopped before the frame ended"));
    g_ptr_array_add(captures, capture);
    g_ptr_array_add(end_records, dup_record(row, 13));
    if (sqlite3_column_int64(row, 0) != capture->number)
      ds_sql_damaged(&self->sql, _("a capture is missing"));
  }
  if (!ds_database_unlock(self, error))
    return NULL;

  for (guint i = 0; i < captures->len; i++)
    ((DsCaptureInfo *)captures->pdata[i])->notices = read_notices(self, end_records->pdata[i]);
  return g_steal_pointer(&captures);
}

static GPtrArray *
read_log(DsSession *session, guint run, gint64 after, guint limit, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func((GDestroyNotify)ds_log_line_free);

  ds_database_lock(self);
  sqlite3_stmt *row = ds_sql_query(&self->sql,
                                   "SELECT * FROM log "
                                   "WHERE id > ? AND ? IN (0, run) ORDER BY id LIMIT ?",
                                   SQL_INT(after), SQL_INT(run), SQL_INT(limit));
  while (ds_sql_next(&self->sql, row)) {
    DsLogLine *line = g_new(DsLogLine, 1);
    *line = (DsLogLine){
        .id = sqlite3_column_int64(row, 0),
        .run = (guint)sqlite3_column_int64(row, 1),
        .time = sqlite3_column_double(row, 2),
        .frame = (guint64)sqlite3_column_int64(row, 3),
        .level = dup_text(row, 4),
        .source = dup_text(row, 5),
        .text = dup_text(row, 6),
        .repeats = (guint64)CLAMP(sqlite3_column_int64(row, 7), 1, G_MAXUINT32),
        .dropped = (guint64)MAX(sqlite3_column_int64(row, 8), 0),
    };
    g_ptr_array_add(lines, line);
  }
  return ds_database_unlock(self, error) ? g_steal_pointer(&lines) : NULL;
}

static GPtrArray *
read_reports(DsSession *session, guint run, const char *topic, gint64 after, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)ds_report_free);
  g_autoptr(GPtrArray) records = new_bytes_array();
  gint64 allowance = LIST_ALLOWANCE;

  ds_database_lock(self);
  sqlite3_stmt *row =
      ds_sql_query(&self->sql,
                   "SELECT report.id, report.run, number, report.frame, report.time, record "
                   "FROM report LEFT JOIN capture ON capture.id = capture_id "
                   "WHERE topic = ? AND report.id > ? AND ? IN (0, report.run) ORDER BY report.id",
                   SQL_TEXT(topic), SQL_INT(after), SQL_INT(run));
  while (ds_sql_next(&self->sql, row)) {
    DsReport *report = g_new(DsReport, 1);
    *report = (DsReport){
        .id = sqlite3_column_int64(row, 0),
        .run = (guint)sqlite3_column_int64(row, 1),
        .capture = (guint)sqlite3_column_int64(row, 2),
        .frame = (guint64)sqlite3_column_int64(row, 3),
        .time = sqlite3_column_double(row, 4),
    };
    g_ptr_array_add(reports, report);
    g_ptr_array_add(records, dup_record(row, 5));
  }
  if (!ds_database_unlock(self, error))
    return NULL;
  for (guint i = 0; i < reports->len; i++) {
    DsReport *report = reports->pdata[i];
    report->record = parse_in_list(self, records->pdata[i], &allowance, error);
    if (!report->record)
      return NULL;
  }
  return g_steal_pointer(&reports);
}

static char *
read_setting(DsSession *session, const char *key)
{
  DsDatabase *self = DS_DATABASE(session);

  ds_database_lock(self);
  sqlite3_stmt *row =
      ds_sql_query(&self->sql, "SELECT value FROM setting WHERE key = ?", SQL_TEXT(key));
  char *value = ds_sql_next(&self->sql, row) ? ds_sql_dup_text(row, 0) : NULL;
  ds_database_unlock(self, NULL);
  return value;
}

static gboolean
write_setting(DsSession *session, const char *key, const char *value)
{
  DsDatabase *self = DS_DATABASE(session);

  if (!self->notifier)
    return FALSE;
  ds_database_begin_write(self);
  ds_sql_run(&self->sql, "INSERT OR REPLACE INTO setting VALUES (?, ?)", SQL_TEXT(key),
             SQL_TEXT(value));
  return ds_database_end_write(self, NULL);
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

static GPtrArray *
read_events(DsSession *session, guint capture, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);

  if (ds_sql_run(&self->sql, "SELECT max(event) FROM event WHERE capture_id = ?", id) >
      DS_MAX_EVENTS)
    g_set_error(&self->sql.error, DS_ERROR, DS_ERROR_DAMAGED,
                _("Capture %u is over the limit of %d events"), capture, DS_MAX_EVENTS);
  if (ds_sql_run(&self->sql,
                 "SELECT count(*) != max(event) OR min(event) != 1 FROM event WHERE capture_id = ?",
                 id))
    ds_sql_damaged(&self->sql, _("an event is missing"));
  return finish_records(
      self,
      ds_sql_query(&self->sql, "SELECT record FROM event WHERE capture_id = ? ORDER BY event", id),
      error);
}

static DsValue *
read_state(DsSession *session, guint capture, guint event, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);
  g_autoptr(GBytes) state = NULL;

  sqlite3_stmt *row = ds_sql_query(
      &self->sql, "SELECT state FROM event WHERE capture_id = ? AND event = ?", id, SQL_INT(event));
  if (ds_sql_next(&self->sql, row))
    state = ds_sql_dup_bytes(row, 0);
  else if (!self->sql.error)
    g_set_error(&self->sql.error, DS_ERROR, DS_ERROR_NOT_FOUND, _("Capture %u has no event %u"),
                capture, event);
  if (!ds_database_unlock(self, error))
    return NULL;
  return state ? ds_value_parse(state, resolve, self, error)
               : missing_value(_("No state was recorded for this event"));
}

static GPtrArray *
read_resources(DsSession *session, guint capture, GError **error)
{
  DsDatabase *self = DS_DATABASE(session);
  DsSqlValue id = lock_capture(self, capture);
  return finish_records(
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
  return finish_records(
      self,
      ds_sql_query(&self->sql, "SELECT record FROM plane WHERE capture_id = ? ORDER BY plane", id),
      error);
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
  while (ds_sql_next(&self->sql, row)) {
    const void *numbers = sqlite3_column_blob(row, 2);
    DsTileRow tiles = {
        .event = (guint)sqlite3_column_int64(row, 0),
        .after = sqlite3_column_int(row, 1) != 0,
        .n_tiles = (guint)sqlite3_column_bytes(row, 2) / sizeof(guint32),
    };
    if (tiles.n_tiles > DS_TILES_PER_PACK || !ds_sql_get_hash(row, 3, &tiles.pack)) {
      ds_sql_damaged(&self->sql, _("a row of tiles is malformed"));
    } else if (tiles.n_tiles > 0) {
      memcpy(tiles.tiles, numbers, tiles.n_tiles * sizeof(guint32));
      g_array_append_val(rows, tiles);
    }
  }
  return ds_database_unlock(self, error) ? g_steal_pointer(&rows) : NULL;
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
    record = dup_record(row, 2);
    if (count > DS_MAX_CHUNK_CALLS)
      ds_sql_damaged(&self->sql, _("a chunk of calls is malformed"));
  }
  if (!ds_database_unlock(self, error))
    return FALSE;
  if (skip >= count)
    return TRUE;

  g_autoptr(DsValue) chunk = ds_value_parse(record, resolve, self, NULL);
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
  g_autoptr(GPtrArray) calls = new_value_array();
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
ds_database_session_init(DsSessionInterface *iface)
{
  iface->list_runs = list_runs;
  iface->list_captures = list_captures;
  iface->read_log = read_log;
  iface->read_reports = read_reports;
  iface->read_setting = read_setting;
  iface->write_setting = write_setting;
  iface->read_samples = ds_database_read_samples;
  iface->summarize = ds_database_summarize;
  iface->find_frame = ds_database_find_frame;
  iface->read_events = read_events;
  iface->read_state = read_state;
  iface->read_resources = read_resources;
  iface->read_planes = read_planes;
  iface->read_tiles = read_tiles;
  iface->read_calls = read_calls;
  iface->read_blob = ds_database_read_blob;
  iface->read_thumbnail = read_thumbnail;
}
