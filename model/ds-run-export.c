/* A run can have tens of millions of values, too many for a tree of JSON nodes. So numbers are
 * written as they come, and JSON-GLib only quotes text and builds the small objects. */
#include "config.h"

#include "model/ds-json.h"
#include "model/ds-output-file.h"
#include "model/ds-run-export.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FLUSH_AT 65536
#define LOG_CHUNK 2000

const char *const ds_export_format_names[] = {"csv", "json", "trace", NULL};

typedef struct {
  GOutputStream *stream;
  GString *text;
  GError *error;
} Writer;

static void
flush(Writer *out)
{
  if (!out->error)
    g_output_stream_write_all(out->stream, out->text->str, out->text->len, NULL, NULL, &out->error);
  g_string_truncate(out->text, 0);
}

G_GNUC_PRINTF(2, 3)
static void
put(Writer *out, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(out->text, format, arguments);
  va_end(arguments);
  if (out->text->len >= FLUSH_AT)
    flush(out);
}

static void
put_number(Writer *out, const char *before, const char *format, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  put(out, "%s%s", before, g_ascii_formatd(digits, sizeof digits, format, value));
}

static void
put_json_number(Writer *out, const char *before, double value)
{
  if (isfinite(value))
    put_number(out, before, "%.15g", value);
  else
    put(out, "%s%s", before, isnan(value) ? "null" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"");
}

static void
put_json_string(Writer *out, const char *before, const char *text)
{
  g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), text ? text : "");
  g_autofree char *quoted = ds_json_to_text(node, FALSE);
  put(out, "%s%s", before, quoted);
}

static const DsCounterRowInfo *
row_at(const DsCounterRows *rows, guint index)
{
  return &g_array_index(rows->rows, DsCounterRowInfo, index);
}

/* A program names its own counters, and a spreadsheet must not take a name for a formula. */
static void
put_csv_heading(Writer *out, const char *id)
{
  g_autoptr(GString) cell = g_string_new(*id && strchr("=+-@", *id) ? "'" : "");

  for (const char *at = id; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iscntrl(character))
      g_string_append_printf(cell, "\\x%02x", character);
    else
      g_string_append_unichar(cell, character);
  }
  g_string_replace(cell, "\"", "\"\"", 0);
  put(out, strpbrk(id, ",\"") ? ",\"%s\"" : ",%s", cell->str);
}

static void
write_csv(Writer *out, const DsCounterRows *rows)
{
  put(out, "frame,surface,time");
  for (guint counter = 0; counter < rows->n_counters; counter++)
    put_csv_heading(out, rows->counters[counter].id);
  for (guint i = 0; i < rows->rows->len && !out->error; i++) {
    put(out, "\n%" G_GUINT64_FORMAT ",%u", row_at(rows, i)->frame, row_at(rows, i)->surface);
    put_number(out, ",", "%.6f", row_at(rows, i)->time);
    for (guint counter = 0; counter < rows->n_counters; counter++) {
      double value = ds_counter_rows_get(rows, counter, i);
      if (isnan(value))
        put(out, ",");
      else
        put_number(out, ",", "%.15g", value);
    }
  }
}

void
ds_counter_info_build_json(const DsCounterInfo *counter, JsonBuilder *json)
{
  const char *const members[][2] = {
      {"id", counter->id},         {"name", counter->name},
      {"unit", counter->unit},     {"category", counter->category},
      {"source", counter->source}, {"description", counter->description},
      {"figure", counter->figure}, {"unavailable", counter->unavailable},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
    if (members[i][1])
      json_builder_add_string_value(json_builder_set_member_name(json, members[i][0]),
                                    members[i][1]);
  json_builder_add_boolean_value(json_builder_set_member_name(json, "costly"), counter->costly);
}

static void
put_json_counter(Writer *out, const DsCounterRows *rows, guint counter)
{
  g_autoptr(JsonBuilder) json = json_builder_new();
  ds_counter_info_build_json(&rows->counters[counter], json_builder_begin_object(json));
  g_autoptr(JsonNode) node = json_builder_get_root(json_builder_end_object(json));
  g_autofree char *object = ds_json_to_text(node, FALSE);

  /* The object is left open for its values. */
  put(out, "%s%.*s,\"values\":[", counter ? ",\n" : "\n", (int)strlen(object) - 1, object);
  for (guint i = 0; i < rows->rows->len; i++)
    put_json_number(out, i ? "," : "", ds_counter_rows_get(rows, counter, i));
  put(out, "]}");
}

static void
write_json(Writer *out, const DsCounterRows *rows)
{
  put(out, "{\"run\":%u,\n\"frames\":[", rows->run->number);
  for (guint i = 0; i < rows->rows->len; i++)
    put(out, "%s%" G_GUINT64_FORMAT, i ? "," : "", row_at(rows, i)->frame);
  put(out, "],\n\"surfaces\":[");
  for (guint i = 0; i < rows->rows->len; i++)
    put(out, "%s%u", i ? "," : "", row_at(rows, i)->surface);
  put(out, "],\n\"times\":[");
  for (guint i = 0; i < rows->rows->len; i++)
    put_json_number(out, i ? "," : "", row_at(rows, i)->time);
  put(out, "],\n\"counters\":[");
  for (guint counter = 0; counter < rows->n_counters && !out->error; counter++)
    put_json_counter(out, rows, counter);
  put(out, "]}");
}

static gint64
to_microseconds(double seconds)
{
  return seconds > 0 ? (gint64)(MIN(seconds, 1e12) * 1e6) : 0;
}

/* Opens an event of Chrome's trace format. Each surface is a thread, and thread 0 has the marks. */
static void
begin_trace_event(Writer *out, const char *phase, guint thread, double time, const char *name)
{
  put(out, ",\n{\"ph\":\"%s\",\"pid\":1,\"tid\":%u,\"ts\":%" G_GINT64_FORMAT, phase, thread,
      to_microseconds(time));
  put_json_string(out, ",\"name\":", name);
}

static void
put_thread_name(Writer *out, guint thread, const char *name)
{
  begin_trace_event(out, "M", thread, 0, "thread_name");
  put_json_string(out, ",\"args\":{\"name\":", name);
  put(out, "}}");
}

static void
put_mark(Writer *out, const char *category, double time, const char *text)
{
  begin_trace_event(out, "i", 0, time, text);
  put_json_string(out, ",\"s\":\"t\",\"cat\":", category);
  put(out, "}");
}

/* A counter holds its value from the start of its frame, so only changes are written. */
static void
put_counter_track(Writer *out, const DsCounterRows *rows, guint surface, guint counter)
{
  const DsCounterInfo *info = &rows->counters[counter];
  g_autofree char *name = rows->run->surfaces->len > 1
                              ? g_strdup_printf("%s #%u", info->id, surface)
                              : g_strdup(info->id);
  double start = 0, last = NAN;

  for (guint i = 0; i < rows->rows->len; i++) {
    double value = ds_counter_rows_get(rows, counter, i);
    if (row_at(rows, i)->surface != surface)
      continue;
    if (isfinite(value) && value != last) {
      begin_trace_event(out, "C", surface, start, name);
      put_json_string(out, ",\"args\":{", *info->unit ? info->unit : "value");
      put_json_number(out, ":", value);
      put(out, "}}");
    }
    last = value;
    start = row_at(rows, i)->time;
  }
}

static void
put_surface(Writer *out, const DsCounterRows *rows, guint surface)
{
  g_autofree char *name = g_strdup_printf(_("Surface %u"), surface);
  double start = 0;

  put_thread_name(out, surface, name);
  for (guint i = 0; i < rows->rows->len; i++) {
    const DsCounterRowInfo *row = row_at(rows, i);
    if (row->surface != surface)
      continue;
    begin_trace_event(out, "X", surface, start, _("Frame"));
    put(out, ",\"dur\":%" G_GINT64_FORMAT ",\"args\":{\"frame\":%" G_GUINT64_FORMAT "}}",
        MAX(to_microseconds(row->time) - to_microseconds(start), 0), row->frame);
    start = row->time;
  }
  for (guint counter = 0; counter < rows->n_counters && !out->error; counter++)
    put_counter_track(out, rows, surface, counter);
}

static void
put_marks(Writer *out, DsSession *session, const DsCounterRows *rows)
{
  const DsRunInfo *run = rows->run;
  g_autoptr(GPtrArray) captures =
      out->error ? NULL : ds_session_list_captures(session, &out->error);

  put_thread_name(out, 0, _("Messages"));
  for (guint i = 0; captures && i < captures->len; i++) {
    const DsCaptureInfo *capture = captures->pdata[i];
    g_autofree char *text = g_strdup_printf(_("Capture %u"), capture->number);
    if (capture->run == run->number)
      put_mark(out, "capture", capture->time, text);
  }
  for (guint i = 0, row = 0; i < run->notes->len && rows->rows->len; i++) {
    while (row + 1 < rows->rows->len &&
           (gint64)row_at(rows, row)->frame < ds_value_get_int(run->notes->pdata[i], "frame", 0))
      row++;
    put_mark(out, "note", row_at(rows, row)->time,
             ds_value_get_string(run->notes->pdata[i], "text"));
  }
  for (gint64 after = 0; !out->error;) {
    g_autoptr(GPtrArray) lines =
        ds_session_read_log(session, run->number, after, LOG_CHUNK, &out->error);
    if (!lines || lines->len == 0)
      break;
    for (guint i = 0; i < lines->len; i++) {
      const DsLogLine *line = lines->pdata[i];
      put_mark(out, line->source, line->time, line->text);
      after = line->id;
    }
  }
}

static void
write_trace(Writer *out, DsSession *session, const DsCounterRows *rows)
{
  put(out, "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\"");
  put_json_string(out, ",\"args\":{\"name\":", ds_value_get_string(rows->run->process, "name"));
  put(out, "}}");
  for (guint i = 0; i < rows->run->surfaces->len; i++)
    put_surface(out, rows, g_array_index(rows->run->surfaces, DsSurfaceInfo, i).surface);
  put_marks(out, session, rows);
  put(out, "],\n\"displayTimeUnit\":\"ms\"}");
}

gboolean
ds_run_export(DsSession *session, const DsCounterRows *rows, DsExportFormat format,
              GOutputStream *stream, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);
  Writer out = {stream, text, NULL};

  if (format == DS_EXPORT_CSV)
    write_csv(&out, rows);
  else if (format == DS_EXPORT_JSON)
    write_json(&out, rows);
  else
    write_trace(&out, session, rows);
  put(&out, "\n");
  flush(&out);
  if (out.error)
    g_propagate_error(error, out.error);
  return !out.error;
}

typedef struct {
  DsSession *session;
  const DsCounterRows *rows;
  DsExportFormat format;
} Export;

static gboolean
fill_file(GOutputStream *stream, gpointer data, GError **error)
{
  const Export *export = data;

  return ds_run_export(export->session, export->rows, export->format, stream, error);
}

gboolean
ds_run_export_to_file(DsSession *session, guint number, DsExportFormat format, const char *path,
                      GError **error)
{
  g_autoptr(DsRunInfo) run = ds_session_get_run(session, number, error);
  g_autoptr(GArray) counters = run ? ds_counter_rows_find_measured(session, run) : NULL;
  g_autoptr(DsCounterRows) rows =
      run ? ds_counter_rows_read(session, run, counters, NULL, error) : NULL;
  g_autoptr(GFile) file = g_file_new_for_path(path);

  return rows && ds_output_file_write(file, fill_file, &(Export){session, rows, format}, error);
}
