/* Reading a session's runs, log, reports and settings. */
#include "db/ds-database-read.h"

#include <math.h>

#include "db/ds-numbers.h"

/* Unlocks, and decodes the first column of the only row. */
static DsValue *
finish_record(DsDatabase *self, sqlite3_stmt *row)
{
  g_autoptr(GPtrArray) values = ds_database_finish_records(self, row, NULL);
  return values && values->len ? g_ptr_array_steal_index(values, 0) : NULL;
}

/* Each row becomes a group with a field for each column. */
static GPtrArray *
rows_as_values(DsSql *sql, sqlite3_stmt *row)
{
  GPtrArray *values = ds_value_array_new();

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
    g_ptr_array_add(values, ds_value_from_buffer(&buffer));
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
  run->contexts = ds_database_finish_records(
      self, ds_sql_query(sql, "SELECT record FROM context WHERE run = ? ORDER BY context", number),
      error);
  return run->contexts != NULL;
}

DsOpenRun *
ds_database_find_live_run(DsDatabase *self, guint number)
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
        .uuid = ds_sql_dup_string(row, 1),
        .target = ds_sql_dup_string(row, 2),
        .started = sqlite3_column_int64(row, 3),
        .live = ds_database_find_live_run(self, runs->len + 1) != NULL,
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
        .level = ds_sql_dup_string(row, 4),
        .source = ds_sql_dup_string(row, 5),
        .text = ds_sql_dup_string(row, 6),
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
  g_autoptr(GPtrArray) records = ds_bytes_array_new();
  gint64 allowance = DS_LIST_ALLOWANCE;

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
    g_ptr_array_add(records, ds_sql_dup_record(row, 5));
  }
  if (!ds_database_unlock(self, error))
    return NULL;
  for (guint i = 0; i < reports->len; i++) {
    DsReport *report = reports->pdata[i];
    report->record = ds_database_parse_in_list(self, records->pdata[i], &allowance, error);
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

void
ds_database_session_init(DsSessionInterface *iface)
{
  iface->list_runs = list_runs;
  iface->read_log = read_log;
  iface->read_reports = read_reports;
  iface->read_setting = read_setting;
  iface->write_setting = write_setting;
  iface->read_samples = ds_database_read_samples;
  iface->summarize = ds_database_summarize;
  iface->find_frame = ds_database_find_frame;
  iface->read_blob = ds_database_read_blob;
  ds_database_init_capture_reading(iface);
}
