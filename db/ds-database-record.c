/* The DsRecorder: runs, and the records that describe them. */
#include "db/ds-database-private.h"

#include <math.h>

#include "model/ds-json.h"

DsSqlValue
ds_text_field(const DsNode *record, const char *name)
{
  DsNode field;
  if (!ds_node_find(record, name, &field) ||
      (field.type != DS_NODE_STRING && field.type != DS_NODE_ENUM))
    return SQL_NULL;
  return (DsSqlValue){.type = DS_SQL_TEXT, .data = field.data, .size = (gssize)field.size};
}

DsSqlValue
ds_int_field(const DsNode *record, const char *name)
{
  gint64 value = ds_node_get_int(record, name, G_MININT64);
  return value == G_MININT64 ? SQL_NULL : SQL_INT(value);
}

void
ds_open_run_free(gpointer data)
{
  DsOpenRun *run = data;
  ds_open_capture_clear(&run->capture);
  g_hash_table_unref(run->surfaces);
  g_free(run);
}

static guint
begin_run(DsRecorder *recorder, const char *target, GError **error)
{
  DsDatabase *self = DS_DATABASE(recorder);
  g_autofree char *uuid = g_uuid_string_random();

  ds_database_begin_write(self);
  guint number = (guint)ds_sql_run(
      &self->sql, "INSERT INTO run (uuid, target, started) VALUES (?, ?, ?) RETURNING run",
      SQL_TEXT(uuid), SQL_TEXT(target), SQL_INT(g_get_real_time()));
  if (!self->sql.error) {
    DsOpenRun *run = g_new(DsOpenRun, 1);
    *run = (DsOpenRun){
        .number = number, .began = g_get_monotonic_time(), .surfaces = ds_open_surfaces_new()};
    g_hash_table_insert(self->runs, GUINT_TO_POINTER(number), run);
    ds_notifier_post(self->notifier, "run-changed", number);
  }
  return ds_database_end_write(self, error) ? number : 0;
}

static double
get_run_time(const DsOpenRun *run)
{
  return (double)(g_get_monotonic_time() - run->began) / G_TIME_SPAN_SECOND;
}

static double
get_record_time(const DsOpenRun *run, const DsNode *record)
{
  DsNode time;
  return ds_node_find(record, "time", &time) && isfinite(time.real) ? time.real : get_run_time(run);
}

static void
add_line(DsDatabase *self, const DsOpenRun *run, const char *level, const char *source,
         const char *text)
{
  ds_sql_run(&self->sql, "INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?, 1, 0)",
             SQL_INT(run->number), SQL_REAL(get_run_time(run)), SQL_INT(run->frame + !run->ended),
             SQL_TEXT(level), SQL_TEXT(source), SQL_TEXT(text));
  ds_notifier_post(self->notifier, "log-added", run->number);
}

void
ds_database_warn(DsDatabase *self, const DsOpenRun *run, const char *text)
{
  add_line(self, run, "warning", "host", text);
}

/* An agent cannot speak as the host or as the program's output. */
static void
add_agent_log(DsDatabase *self, DsOpenRun *run, const DsNode *record)
{
  const char *source = ds_node_has_string(record, "source", "gl")      ? "gl"
                       : ds_node_has_string(record, "source", "debug") ? "debug"
                                                                       : "agent";

  ds_sql_run(&self->sql,
             "INSERT INTO log VALUES (NULL, ?, ?, ?, ifnull(?, 'info'), ?, ifnull(?, ''), ?, ?)",
             SQL_INT(run->number), SQL_REAL(get_record_time(run, record)),
             SQL_INT(ds_node_get_int(record, "frame", (gint64)run->frame)),
             ds_text_field(record, "level"), SQL_TEXT(source), ds_text_field(record, "text"),
             SQL_INT(ds_node_get_int(record, "repeats", 1)),
             SQL_INT(ds_node_get_int(record, "dropped", 0)));
  ds_notifier_post(self->notifier, "log-added", run->number);
}

static void
add_note(DsDatabase *self, DsOpenRun *run, const DsNode *record)
{
  g_autofree char *id = g_uuid_string_random();
  ds_sql_run(&self->sql,
             "INSERT INTO note (id, created, kind, author, text, run_uuid, frame) "
             "SELECT ?, ?, 'program', name, ifnull(?, ''), uuid, ? FROM run WHERE run = ?",
             SQL_TEXT(id), SQL_INT(g_get_real_time()), ds_text_field(record, "text"),
             ds_int_field(record, "frame"), SQL_INT(run->number));
}

/* A copy that SQL views can take apart. */
char *
ds_record_to_json(DsSqlValue payload)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(payload.data, (gsize)payload.size);
  g_autoptr(DsValue) value = ds_value_parse(bytes, NULL, NULL, NULL);
  g_autoptr(JsonBuilder) json = json_builder_new();

  if (ds_value_get_kind(value) != DS_NODE_GROUP)
    return NULL;
  ds_json_value(json, NULL, value);
  g_autoptr(JsonNode) root = json_builder_get_root(json);
  return ds_json_to_text(root, FALSE);
}

static void
add_report(DsDatabase *self, DsOpenRun *run, gint64 capture_id, const DsNode *record,
           DsSqlValue payload)
{
  g_autofree char *fields = ds_record_to_json(payload);

  ds_sql_run(
      &self->sql, "INSERT INTO report VALUES (NULL, ?, nullif(?, 0), ifnull(?, ''), ?, ?, ?, ?)",
      SQL_INT(run->number), SQL_INT(capture_id), ds_text_field(record, "topic"),
      SQL_REAL(get_record_time(run, record)),
      SQL_INT(ds_node_get_int(record, "frame", (gint64)run->frame)), payload, SQL_TEXT(fields));
  ds_notifier_post(self->notifier, "report-added", run->number);
}

static gboolean
set_counters(DsDatabase *self, DsOpenRun *run, const DsNode *record, DsSqlValue payload)
{
  g_autoptr(GPtrArray) keep = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  DsNode list, counter;

  if (!ds_database_find(self, record, "counters", &list, keep) || list.type != DS_NODE_LIST)
    return FALSE;
  ds_sql_run(&self->sql, "UPDATE run SET counters = ? WHERE run = ?", payload,
             SQL_INT(run->number));
  DsTreeReader reader = ds_tree_reader(list.data, list.size);
  for (guint i = 0; i < DS_MAX_COUNTERS && ds_tree_next(&reader, &counter); i++)
    if (ds_database_follow(self, &counter, keep))
      ds_sql_run(&self->sql, "INSERT OR REPLACE INTO counter VALUES (?, ?, ?, ?, ?)",
                 SQL_INT(run->number), SQL_INT(i), ds_text_field(&counter, "id"),
                 ds_text_field(&counter, "unit"), ds_text_field(&counter, "source"));
  if (ds_tree_next(&reader, &counter))
    ds_database_warn(self, run,
                     _("The run has more than 1,024 counters; later ones are not stored"));
  return TRUE;
}

static gboolean
add_record(DsDatabase *self, DsOpenRun *run, DsRecordType type, const DsNode *record,
           DsSqlValue payload)
{
  DsSqlValue number = SQL_INT(run->number);

  switch (type) {
  case DS_RECORD_FRAME:
    return ds_database_add_frame(self, run, record);
  case DS_RECORD_LOG:
    add_agent_log(self, run, record);
    return TRUE;
  case DS_RECORD_REPORT:
    add_report(self, run, ds_node_get_int(record, "in_capture", 0) ? run->capture.id : 0, record,
               payload);
    return TRUE;
  case DS_RECORD_GOODBYE: /* the host says how a run ended */
    return TRUE;
  case DS_RECORD_PROCESS:
    ds_sql_run(&self->sql, "UPDATE run SET name = ?, pid = ?, process = ? WHERE run = ?",
               ds_text_field(record, "name"), ds_int_field(record, "pid"), payload, number);
    break;
  case DS_RECORD_CONTEXT:
    ds_sql_run(&self->sql, "INSERT OR REPLACE INTO context VALUES (?, ?, ?, ?, ?)", number,
               SQL_INT(ds_node_get_int(record, "context", 0)), ds_text_field(record, "renderer"),
               ds_text_field(record, "version"), payload);
    break;
  case DS_RECORD_COUNTERS:
    if (!set_counters(self, run, record, payload))
      return FALSE;
    break;
  case DS_RECORD_NOTE:
    add_note(self, run, record);
    break;
  case DS_RECORD_BUILD_INFO:
    ds_sql_run(&self->sql, "INSERT OR REPLACE INTO build_info VALUES (?, ifnull(?, ''), ?)", number,
               ds_text_field(record, "key"), ds_text_field(record, "value"));
    break;
  default:
    return ds_database_add_to_capture(self, run, type, record, payload);
  }
  ds_notifier_post(self->notifier, "run-changed", run->number);
  return TRUE;
}

static gboolean
is_well_formed(const DsNode *node, guint depth)
{
  DsNode child;

  if (node->type != DS_NODE_GROUP && node->type != DS_NODE_LIST)
    return TRUE;
  DsTreeReader reader = ds_tree_reader(node->data, node->size);
  while (ds_tree_next(&reader, &child))
    if (depth >= DS_TREE_MAX_DEPTH || !is_well_formed(&child, depth + 1))
      return FALSE;
  return !reader.failed;
}

static gboolean
add_payload(DsDatabase *self, DsOpenRun *run, DsRecordType type, const void *payload, gsize size)
{
  DsTreeReader reader = ds_tree_reader(payload, size);
  DsNode record;
  DsBlob blob;

  if (type >= DS_RECORD_CAPTURE_BEGIN)
    run->capture.bytes += size;
  if (type == DS_RECORD_BLOB) {
    if (!ds_blob_parse(payload, size, &blob))
      return FALSE;
    ds_database_store_blob(self, &blob);
    return TRUE;
  }
  return ds_tree_next(&reader, &record) && record.type == DS_NODE_GROUP &&
         is_well_formed(&record, 1) &&
         add_record(self, run, type, &record, SQL_BLOB(payload, size));
}

static gboolean
end_write(DsDatabase *self, DsOpenRun *run, GError **error)
{
  guint capture = run ? run->unannounced : 0;

  if (run)
    run->unannounced = 0;
  gboolean written = ds_database_end_write(self, error);
  if (capture && written)
    ds_database_announce_capture(self, capture);
  return written;
}

static gboolean
append(DsRecorder *recorder, guint number, DsRecordType type, const void *payload, gsize size,
       GError **error)
{
  DsDatabase *self = DS_DATABASE(recorder);

  if (!(type >= DS_RECORD_PROCESS && type <= DS_RECORD_REPORT) &&
      !(type >= DS_RECORD_CAPTURE_BEGIN && type <= DS_RECORD_CAPTURE_END))
    return TRUE;

  ds_database_begin_write(self);
  DsOpenRun *run = g_hash_table_lookup(self->runs, GUINT_TO_POINTER(number));
  gboolean accepted = run && !run->ended && add_payload(self, run, type, payload, size);
  if (!end_write(self, run, error))
    return FALSE;
  if (!accepted)
    g_set_error(error, DS_ERROR, DS_ERROR_DAMAGED,
                _("The program’s agent sent a record of type %u that is malformed or out of place"),
                type);
  return accepted;
}

static void
log_line(DsRecorder *recorder, guint number, const char *level, const char *source,
         const char *text)
{
  DsDatabase *self = DS_DATABASE(recorder);

  ds_database_begin_write(self);
  DsOpenRun *run = g_hash_table_lookup(self->runs, GUINT_TO_POINTER(number));
  if (run)
    add_line(self, run, level, source, text);
  ds_database_end_write(self, NULL);
}

static gboolean
report(DsRecorder *recorder, guint number, guint capture, GBytes *bytes, GError **error)
{
  DsDatabase *self = DS_DATABASE(recorder);
  gsize size;
  const void *payload = g_bytes_get_data(bytes, &size);
  DsTreeReader reader = ds_tree_reader(payload, size);
  DsNode record;

  ds_database_begin_write(self);
  DsOpenRun *run = g_hash_table_lookup(self->runs, GUINT_TO_POINTER(number));
  gboolean accepted = run && ds_tree_next(&reader, &record);
  if (accepted)
    add_report(self, run,
               ds_sql_run(&self->sql, "SELECT id FROM capture WHERE number = ?", SQL_INT(capture)),
               &record, SQL_BLOB(payload, size));
  if (!ds_database_end_write(self, error))
    return FALSE;
  if (!accepted)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("Run %u is not being recorded"), number);
  return accepted;
}

void
ds_database_close_run(DsDatabase *self, DsOpenRun *run, const char *ending)
{
  if (run->ended)
    return;
  ds_database_cut_capture(
      self, run,
      g_str_equal(ending, "cut")
          ? _("The program crashed, was killed or lost its link before the frame ended")
          : _("The recording stopped before the frame ended"));
  ds_database_flush_samples(self, run);
  g_hash_table_remove_all(run->surfaces);
  ds_sql_run(&self->sql, "UPDATE run SET ending = ? WHERE run = ?", SQL_TEXT(ending),
             SQL_INT(run->number));
  run->ended = TRUE;
}

static gboolean
end_run(DsRecorder *recorder, guint number, const char *ending, GError **error)
{
  DsDatabase *self = DS_DATABASE(recorder);

  ds_database_begin_write(self);
  DsOpenRun *run = g_hash_table_lookup(self->runs, GUINT_TO_POINTER(number));
  if (run)
    ds_database_close_run(self, run, ending);
  ds_database_commit(self);
  gboolean written = end_write(self, run, error);
  if (run)
    ds_notifier_post(self->notifier, "run-ended", number);
  return written;
}

void
ds_database_recorder_init(DsRecorderInterface *iface)
{
  iface->begin_run = begin_run;
  iface->append = append;
  iface->log = log_line;
  iface->report = report;
  iface->end_run = end_run;
}
