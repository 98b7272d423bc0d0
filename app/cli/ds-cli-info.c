/* drawscope-cli info */
#include "app/cli/ds-cli-info.h"

#include <math.h>

#include "model/conditions/ds-conditions.h"

static const char *
text_of(DsValue *record, const char *field)
{
  const char *text = ds_value_get_string(record, field);
  return text ? text : "";
}

static char *
format_start(const DsRunInfo *run, const char *format)
{
  g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(run->started / G_USEC_PER_SEC);
  return start ? g_date_time_format(start, format) : NULL;
}

/* Adds each field of a flat record: numbers, text, and lists of text. */
static void
add_fields(JsonBuilder *json, DsValue *record)
{
  for (guint i = 0; i < ds_value_get_n_children(record); i++) {
    DsValue *field = ds_value_get_child(record, i);
    const char *name = ds_value_get_name(field);
    if (ds_value_get_kind(field) == DS_NODE_INT) {
      ds_json_int(json, name, ds_value_get_int(field, NULL, 0));
    } else if (ds_value_get_kind(field) == DS_NODE_LIST) {
      ds_json_begin_array(json, name);
      for (guint j = 0; j < ds_value_get_n_children(field); j++)
        ds_json_string(json, NULL, text_of(ds_value_get_child(field, j), NULL));
      json_builder_end_array(json);
    } else {
      ds_json_string(json, name, ds_value_get_string(field, NULL));
    }
  }
}

static void
add_records(JsonBuilder *json, const char *name, GPtrArray *records)
{
  ds_json_begin_array(json, name);
  for (guint i = 0; i < records->len; i++) {
    ds_json_begin_object(json, NULL);
    add_fields(json, records->pdata[i]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static gboolean
add_log(JsonBuilder *json, DsSession *session, guint run, GError **error)
{
  g_autoptr(GPtrArray) lines = ds_session_read_log(session, run, 0, G_MAXUINT, error);
  if (!lines)
    return FALSE;

  ds_json_begin_array(json, "log");
  for (guint i = 0; i < lines->len; i++) {
    const DsLogLine *line = lines->pdata[i];
    ds_json_begin_object(json, NULL);
    ds_json_double(json, "time", line->time);
    ds_json_int(json, "frame", (gint64)line->frame);
    ds_json_string(json, "level", line->level);
    ds_json_string(json, "source", line->source);
    ds_json_string(json, "text", line->text);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  return TRUE;
}

static void
add_run(JsonBuilder *json, const DsRunInfo *run)
{
  g_autofree char *started = format_start(run, "%FT%TZ");

  add_fields(json, run->process);
  ds_json_int(json, "run", run->number);
  ds_json_string(json, "uuid", run->uuid);
  ds_json_string(json, "target", run->target);
  ds_json_string(json, "started", started);
  ds_json_string(json, "ending", run->ending);
  ds_json_int(json, "frames", (gint64)run->frames);
  ds_json_double(json, "seconds", run->seconds);

  ds_json_begin_array(json, "surfaces");
  for (guint i = 0; i < run->surfaces->len; i++) {
    const DsSurfaceInfo *surface = &g_array_index(run->surfaces, DsSurfaceInfo, i);
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "surface", surface->surface);
    ds_json_int(json, "frames", (gint64)surface->frames);
    ds_json_figure(json, "frames_per_second", ds_surface_info_get_rate(surface));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);

  add_records(json, "contexts", run->contexts);
  add_records(json, "notes", run->notes);
  ds_json_begin_object(json, "build_info");
  for (guint i = 0; i < run->build_info->len; i++)
    ds_json_string(json, text_of(run->build_info->pdata[i], "key"),
                   text_of(run->build_info->pdata[i], "value"));
  json_builder_end_object(json);
}

static void
add_changes(JsonBuilder *json, const DsConditionHistory *history, guint run)
{
  g_autoptr(GArray) changes = ds_condition_history_list_changes(history, run);

  ds_json_begin_array(json, "conditions");
  for (guint i = 0; i < changes->len; i++) {
    const DsConditions *change = &g_array_index(changes, DsConditions, i);
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "frame", (gint64)change->frame);
    ds_conditions_add_json(change, json);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void
add_capture(JsonBuilder *json, const DsCaptureInfo *capture, const DsConditionHistory *history)
{
  DsConditions conditions = ds_condition_history_get_for_capture(history, capture);

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "capture", capture->number);
  ds_json_int(json, "frame", (gint64)capture->frame);
  ds_json_int(json, "events", capture->events);
  ds_json_boolean(json, "complete", capture->complete);
  ds_json_string(json, "uuid", capture->uuid);
  ds_json_int(json, "run", capture->run);
  ds_json_int(json, "surface", capture->surface);
  ds_json_string(json, "level", capture->level);
  ds_json_int(json, "calls", (gint64)capture->calls);
  ds_json_int(json, "bytes", (gint64)capture->bytes);
  ds_json_string(json, "reason", capture->reason);
  ds_json_string(json, "last_call", capture->last_call);
  ds_conditions_add_json(&conditions, json);
  ds_json_begin_array(json, "notices");
  for (char **notice = capture->notices; *notice; notice++)
    ds_json_string(json, NULL, *notice);
  json_builder_end_object(json_builder_end_array(json));
}

static gboolean
add_summary(JsonBuilder *json, DsDatabase *database, guint first_run, gboolean with_log,
            GError **error)
{
  DsSession *session = DS_SESSION(database);
  g_autoptr(GPtrArray) runs = ds_session_list_runs(session, error);
  g_autoptr(GPtrArray) captures = runs ? ds_session_list_captures(session, error) : NULL;
  g_autoptr(DsConditionHistory) history =
      captures ? ds_condition_history_read(session, error) : NULL;
  guint64 frames = 0;

  if (!history)
    return FALSE;
  for (guint i = first_run - 1; i < runs->len; i++)
    frames += ((const DsRunInfo *)runs->pdata[i])->frames;
  ds_json_int(json, "format_version", ds_database_get_format_version(database));
  ds_json_int(json, "frames", (gint64)frames);

  ds_json_begin_array(json, "captures");
  for (guint i = 0; i < captures->len; i++)
    if (((const DsCaptureInfo *)captures->pdata[i])->run >= first_run)
      add_capture(json, captures->pdata[i], history);
  ds_json_begin_array(json_builder_end_array(json), "runs");
  for (guint i = first_run - 1; i < runs->len; i++) {
    ds_json_begin_object(json, NULL);
    add_run(json, runs->pdata[i]);
    add_changes(json, history, i + 1);
    if (with_log && !add_log(json, session, i + 1, error))
      return FALSE;
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  return TRUE;
}

gboolean
ds_cli_add_summary(JsonBuilder *json, DsDatabase *database, guint first_run, GError **error)
{
  return add_summary(json, database, first_run, FALSE, error);
}

static void
print_run(const DsRunInfo *run)
{
  g_autofree char *started = format_start(run, "%F %T UTC");
  g_autoptr(GHashTable) drivers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  ds_cli_print(ngettext("Run %u: %s (process %d, %s), %s, %llu frame in %.2f s",
                        "Run %u: %s (process %d, %s), %s, %llu frames in %.2f s", run->frames),
               run->number, text_of(run->process, "name"),
               (int)ds_value_get_int(run->process, "pid", 0), run->target, started ? started : "?",
               (unsigned long long)run->frames, run->seconds);
  if (!run->ending)
    ds_cli_print("  %s", _("Its recording was cut off, or is still going on"));
  else if (g_str_equal(run->ending, "cut"))
    ds_cli_print("  %s", _("It crashed, was killed or lost its link"));

  for (guint i = 0; i < run->contexts->len; i++) {
    DsValue *context = run->contexts->pdata[i];
    char *driver = g_strdup_printf("%s, %s, %s", text_of(context, "version"),
                                   text_of(context, "renderer"), text_of(context, "window_system"));
    if (g_hash_table_add(drivers, driver))
      ds_cli_print(_("  Driver: %s"), driver);
  }
  for (guint i = 0; i < run->surfaces->len; i++) {
    const DsSurfaceInfo *surface = &g_array_index(run->surfaces, DsSurfaceInfo, i);
    if (!isnan(ds_surface_info_get_rate(surface)))
      ds_cli_print(_("  Surface %u: %llu frames, %.1f per second"), surface->surface,
                   (unsigned long long)surface->frames, ds_surface_info_get_rate(surface));
  }
  for (guint i = 0; i < run->build_info->len; i++)
    ds_cli_print(_("  Build: %s = %s"), text_of(run->build_info->pdata[i], "key"),
                 text_of(run->build_info->pdata[i], "value"));
  for (guint i = 0; i < run->notes->len; i++)
    ds_cli_print(_("  Note at frame %lld: %s"),
                 (long long)ds_value_get_int(run->notes->pdata[i], "frame", 0),
                 text_of(run->notes->pdata[i], "text"));
}

static void
print_changes(const DsConditionHistory *history, guint run)
{
  g_autoptr(GArray) changes = ds_condition_history_list_changes(history, run);
  DsValue *latest = ds_condition_history_get_latest(history, run).experiments;

  for (guint i = 0; i < changes->len; i++) {
    const DsConditions *change = &g_array_index(changes, DsConditions, i);
    g_autofree char *summary = ds_conditions_summarize(change);
    ds_cli_print(_("  From frame %llu: %s"), (unsigned long long)change->frame,
                 summary ? summary : _("back to normal"));
  }
  for (guint i = 0; i < ds_experiments_count(latest); i++) {
    DsValue *entry = ds_experiments_get(latest, i);
    if (*text_of(entry, "note"))
      ds_cli_print(_("  Experiment %s: %s"), text_of(entry, "id"), _(text_of(entry, "note")));
  }
}

static void
print_captures(GPtrArray *captures, const DsConditionHistory *history)
{
  g_autoptr(DsTable) table =
      ds_table_new(_(">Capture"), _(">Run"), _(">Frame"), _(">Surface"), _(">Events"), _(">Calls"),
                   _(">Size"), _("Level"), _("Complete"), NULL);

  for (guint i = 0; i < captures->len; i++) {
    const DsCaptureInfo *capture = captures->pdata[i];
    g_autofree char *size = g_format_size(capture->bytes);
    ds_table_add(table, "%u", capture->number);
    ds_table_add(table, "%u", capture->run);
    ds_table_add(table, "%" G_GUINT64_FORMAT, capture->frame);
    ds_table_add(table, "%u", capture->surface);
    ds_table_add(table, "%u", capture->events);
    ds_table_add(table, "%" G_GUINT64_FORMAT, capture->calls);
    ds_table_add(table, "%s", size);
    ds_table_add(table, "%s", capture->level);
    ds_table_add(table, "%s", capture->complete ? _("yes") : _("no"));
  }
  ds_cli_print("%s", "");
  ds_table_print(table);

  for (guint i = 0; i < captures->len; i++) {
    const DsCaptureInfo *capture = captures->pdata[i];
    DsConditions conditions = ds_condition_history_get_for_capture(history, capture);
    g_autofree char *summary = ds_conditions_summarize(&conditions);
    if (summary)
      ds_cli_print(_("Capture %u was taken with: %s"), capture->number, summary);
    if (capture->reason)
      ds_cli_print(_("Capture %u: %s"), capture->number, capture->reason);
    if (capture->last_call)
      ds_cli_print(_("Capture %u: the last call was %s"), capture->number, capture->last_call);
    for (char **notice = capture->notices; *notice; notice++)
      ds_cli_print(_("Capture %u: %s"), capture->number, *notice);
  }
}

gboolean
ds_cli_print_summary(DsDatabase *database, guint first_run, GError **error)
{
  g_autoptr(GPtrArray) runs = ds_session_list_runs(DS_SESSION(database), error);
  g_autoptr(GPtrArray) captures =
      runs ? ds_session_list_captures(DS_SESSION(database), error) : NULL;
  g_autoptr(DsConditionHistory) history =
      captures ? ds_condition_history_read(DS_SESSION(database), error) : NULL;

  if (!history)
    return FALSE;
  for (guint i = first_run - 1; i < runs->len; i++) {
    print_run(runs->pdata[i]);
    print_changes(history, i + 1);
  }
  for (guint i = captures->len; i-- > 0;)
    if (((const DsCaptureInfo *)captures->pdata[i])->run < first_run)
      g_ptr_array_remove_index(captures, i);
  if (captures->len > 0)
    print_captures(captures, history);
  else
    ds_cli_print("%s", _("No captures"));
  return TRUE;
}

static gboolean
print_log(DsSession *session, GError **error)
{
  g_autoptr(GPtrArray) lines = ds_session_read_log(session, 0, 0, G_MAXUINT, error);

  if (!lines)
    return FALSE;
  ds_cli_print("%s", "");
  ds_cli_print_log(lines);
  return TRUE;
}

DsExit
ds_cli_info(DsCli *cli, GError **error)
{
  gboolean log = FALSE;
  const GOptionEntry entries[] = {
      {"log", 0, 0, G_OPTION_ARG_NONE, &log, N_("Also print the log, which the JSON always has"),
       NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  if (!database)
    return DS_EXIT_ERROR;

  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    if (!add_summary(json, database, 1, TRUE, error))
      return DS_EXIT_ERROR;
    ds_json_print(json_builder_end_object(json));
    return DS_EXIT_SUCCESS;
  }

  ds_cli_print(_("Session of format %d"), ds_database_get_format_version(database));
  if (!ds_cli_print_summary(database, 1, error) || (log && !print_log(DS_SESSION(database), error)))
    return DS_EXIT_ERROR;
  return DS_EXIT_SUCCESS;
}
