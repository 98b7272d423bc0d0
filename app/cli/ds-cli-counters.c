/* drawscope-cli counters */
#include "app/cli/ds-cli-catalogue.h"

#include <math.h>
#include <stdio.h>

/* Where a frame's samples are: `index` in the arrays of the surface at `source`. */
typedef struct {
  guint64 frame;
  double time;
  guint surface;
  guint source;
  guint index;
} Row;

/* The frames of the chosen surfaces, in the order in which they ended. */
typedef struct {
  const DsRunInfo *run;
  const DsCounterInfo *counters;
  guint n_counters;
  GArray *rows;
  GPtrArray *columns; /* for each counter, a double for each row */
} Timeline;

static int
compare_rows(gconstpointer a, gconstpointer b)
{
  const Row *first = a, *second = b;
  return (first->frame > second->frame) - (first->frame < second->frame);
}

static gboolean
read_rows(Timeline *timeline, DsSession *session, const guint64 *only, GError **error)
{
  const DsRunInfo *run = timeline->run;

  for (guint source = 0; source < run->surfaces->len; source++) {
    DsSeries series = {run->number, g_array_index(run->surfaces, DsSurfaceInfo, source).surface, 0};
    if (only && series.surface != *only)
      continue;
    g_autoptr(GArray) samples =
        ds_session_read_samples(session, &series, -INFINITY, INFINITY, error);
    if (!samples)
      return FALSE;
    for (guint i = 0; i < samples->len; i++) {
      const DsSample *sample = &g_array_index(samples, DsSample, i);
      Row row = {sample->frame, sample->time, series.surface, source, i};
      g_array_append_val(timeline->rows, row);
    }
  }
  if (only && timeline->rows->len == 0) {
    ds_cli_fail(error, _("Run %u has no surface %u; “drawscope-cli info” lists them"), run->number,
                (guint)*only);
    return FALSE;
  }
  g_array_sort(timeline->rows, compare_rows);
  return TRUE;
}

static gboolean
read_column(Timeline *timeline, DsSession *session, guint counter, GError **error)
{
  g_autoptr(GHashTable) sources =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  double *values = g_new(double, timeline->rows->len);

  g_ptr_array_add(timeline->columns, values);
  for (guint i = 0; i < timeline->rows->len; i++) {
    const Row *row = &g_array_index(timeline->rows, Row, i);
    GArray *samples = g_hash_table_lookup(sources, GUINT_TO_POINTER(row->source));
    if (!samples) {
      DsSeries series = {timeline->run->number, row->surface, timeline->counters[counter].position};
      samples = ds_session_read_samples(session, &series, -INFINITY, INFINITY, error);
      if (!samples)
        return FALSE;
      g_hash_table_insert(sources, GUINT_TO_POINTER(row->source), samples);
    }
    values[i] =
        row->index < samples->len ? g_array_index(samples, DsSample, row->index).value : NAN;
  }
  return TRUE;
}

static double
value_at(const Timeline *timeline, guint counter, guint row)
{
  return ((const double *)timeline->columns->pdata[counter])[row];
}

static void
print_json(const Timeline *timeline)
{
  g_autoptr(JsonBuilder) json = json_builder_new();
  const Row *rows = (const Row *)timeline->rows->data;
  guint n_rows = timeline->rows->len;

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "run", timeline->run->number);
  ds_json_begin_array(json, "frames");
  for (guint i = 0; i < n_rows; i++)
    ds_json_int(json, NULL, (gint64)rows[i].frame);
  ds_json_begin_array(json_builder_end_array(json), "surfaces");
  for (guint i = 0; i < n_rows; i++)
    ds_json_int(json, NULL, rows[i].surface);
  ds_json_begin_array(json_builder_end_array(json), "times");
  for (guint i = 0; i < n_rows; i++)
    ds_json_double(json, NULL, rows[i].time);
  ds_json_begin_array(json_builder_end_array(json), "counters");
  for (guint counter = 0; counter < timeline->n_counters; counter++) {
    ds_json_begin_object(json, NULL);
    ds_json_counter(json, &timeline->counters[counter]);
    ds_json_begin_array(json, "values");
    for (guint i = 0; i < n_rows; i++)
      if (isnan(value_at(timeline, counter, i)))
        ds_json_null(json, NULL);
      else
        ds_json_double(json, NULL, value_at(timeline, counter, i));
    json_builder_end_object(json_builder_end_array(json));
  }
  ds_json_print(json_builder_end_object(json_builder_end_array(json)));
}

/* A program names its own counters, and a spreadsheet must not take a name for a formula. */
static void
print_csv_heading(const char *id)
{
  g_autofree char *escaped = ds_cli_escape(id, FALSE);
  g_autoptr(GString) cell = g_string_new(escaped);

  if (*escaped && strchr("=+-@", *escaped))
    g_string_prepend_c(cell, '\'');
  g_string_replace(cell, "\"", "\"\"", 0);
  printf(strpbrk(escaped, ",\"") ? ",\"%s\"" : ",%s", cell->str);
}

static void
print_csv(const Timeline *timeline)
{
  printf("frame,surface,time");
  for (guint counter = 0; counter < timeline->n_counters; counter++)
    print_csv_heading(timeline->counters[counter].id);
  for (guint i = 0; i < timeline->rows->len; i++) {
    const Row *row = &g_array_index(timeline->rows, Row, i);
    printf("\n%" G_GUINT64_FORMAT ",%u,%.6f", row->frame, row->surface, row->time);
    for (guint counter = 0; counter < timeline->n_counters; counter++)
      if (isnan(value_at(timeline, counter, i)))
        putchar(',');
      else
        printf(",%.15g", value_at(timeline, counter, i));
  }
  putchar('\n');
}

static void
print_table(const Timeline *timeline)
{
  g_autoptr(DsTable) table = ds_table_new(_(">Frame"), _(">Surface"), _(">Time (s)"), NULL);

  for (guint counter = 0; counter < timeline->n_counters; counter++) {
    const char *id = timeline->counters[counter].id, *unit = timeline->counters[counter].unit;
    gboolean has_unit = *unit && !g_str_equal(unit, "count");
    g_autofree char *heading = g_strconcat(">", id, has_unit ? " (" : NULL, unit, ")", NULL);
    ds_table_add_column(table, heading);
  }
  for (guint i = 0; i < timeline->rows->len; i++) {
    const Row *row = &g_array_index(timeline->rows, Row, i);
    ds_table_add(table, "%" G_GUINT64_FORMAT, row->frame);
    ds_table_add(table, "%u", row->surface);
    ds_table_add(table, "%.3f", row->time);
    for (guint counter = 0; counter < timeline->n_counters; counter++) {
      double value = value_at(timeline, counter, i);
      if (isnan(value))
        ds_table_add(table, "—");
      else
        ds_table_add(table, "%.*f", value == trunc(value) ? 0 : 3, value);
    }
  }
  ds_table_print(table);

  for (guint counter = 0; counter < timeline->n_counters; counter++)
    if (timeline->counters[counter].unavailable)
      ds_cli_print(_("%s is unavailable: %s"), timeline->counters[counter].id,
                   timeline->counters[counter].unavailable);
}

static gboolean
was_measured(DsSession *session, const DsRunInfo *run, guint counter)
{
  DsSummary summary = {0};

  for (guint i = 0; i < run->surfaces->len && summary.count == 0; i++) {
    DsSeries series = {run->number, g_array_index(run->surfaces, DsSurfaceInfo, i).surface,
                       counter};
    ds_session_summarize(session, &series, 0, run->seconds + 1, &summary, 1, NULL);
  }
  return summary.count > 0;
}

DsExit
ds_cli_counters(DsCli *cli, GError **error)
{
  g_autofree char *run_text = NULL, *surface_text = NULL;
  g_auto(GStrv) ids = NULL;
  guint64 run_number = 0, surface = 0;
  gboolean csv = FALSE;
  const GOptionEntry entries[] = {
      {"run", 0, 0, G_OPTION_ARG_STRING, (void *)&run_text,
       N_("The run (default: that of the last capture, or else the longest)"), "N"},
      {"surface", 0, 0, G_OPTION_ARG_STRING, (void *)&surface_text,
       N_("Only the frames of this surface"), "N"},
      {"counter", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&ids,
       N_("Only these counters (default: all; in a table, those that were measured)"), "ID[,ID…]"},
      {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, N_("Print comma-separated values"), NULL},
      G_OPTION_ENTRY_NULL,
  };

  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  if (!database || !ds_cli_parse_number("--run", run_text, 1, G_MAXINT, &run_number, error) ||
      !ds_cli_parse_number("--surface", surface_text, 0, G_MAXINT, &surface, error))
    return DS_EXIT_ERROR;
  if (csv && cli->json)
    return ds_cli_fail(error, _("%s and %s cannot be given together"), "--csv", "--json");

  DsSession *session = DS_SESSION(database);
  g_autoptr(DsRunInfo) run = ds_session_get_run(session, (guint)run_number, error);
  g_autoptr(GArray) counters = run ? ds_cli_find_counters(run, ids, error) : NULL;
  if (!counters)
    return DS_EXIT_ERROR;
  for (guint i = counters->len; i-- > 0 && !ids && !csv && !cli->json;)
    if (!was_measured(session, run, g_array_index(counters, DsCounterInfo, i).position))
      g_array_remove_index(counters, i);

  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
  g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
  Timeline timeline = {run, (const DsCounterInfo *)counters->data, counters->len, rows, columns};
  if (!read_rows(&timeline, session, surface_text ? &surface : NULL, error))
    return DS_EXIT_ERROR;
  for (guint counter = 0; counter < timeline.n_counters; counter++)
    if (!read_column(&timeline, session, counter, error))
      return DS_EXIT_ERROR;

  if (cli->json)
    print_json(&timeline);
  else if (csv)
    print_csv(&timeline);
  else
    print_table(&timeline);
  return DS_EXIT_SUCCESS;
}
