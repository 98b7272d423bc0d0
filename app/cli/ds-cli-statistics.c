/* drawscope-cli statistics, batches and hitches */
#include "app/cli/ds-cli-catalogue.h"

#include <math.h>

#include "model/ds-hitches.h"

typedef struct {
  char *run_text, *surface_text, *from_text, *to_text;
  GStrv ids;
  DsDatabase *database;
  DsRunInfo *run;
  DsSpan span;
} Reading;

static void
reading_clear(Reading *self)
{
  g_free(self->run_text);
  g_free(self->surface_text);
  g_free(self->from_text);
  g_free(self->to_text);
  g_strfreev(self->ids);
  g_clear_pointer(&self->run, ds_run_info_free);
  g_clear_object(&self->database);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static gboolean
parse_time(const char *option, const char *text, double least, double *time, GError **error)
{
  char *end;
  if (!text)
    return TRUE;
  *time = g_ascii_strtod(text, &end);
  if (*text && !*end && *time >= least)
    return TRUE;
  ds_cli_fail(error, _("%s takes a number of seconds from %g, not “%s”"), option, least, text);
  return FALSE;
}

static gboolean
open_span(Reading *self, DsCli *cli, gboolean takes_counters, GError **error)
{
  guint64 run = 0, surface = 0;
  /* clang-format off */
  const GOptionEntry entries[] = {
    {"counter", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&self->ids,
     N_("Only these counters (default: all that were measured)"), "ID[,ID…]"},
    DS_RUN_OPTION(&self->run_text),
    {"surface", 0, 0, G_OPTION_ARG_STRING, (void *)&self->surface_text,
     N_("The surface (default: the one with most frames)"), "N"},
    {"from", 0, 0, G_OPTION_ARG_STRING, (void *)&self->from_text,
     N_("Only frames that ended at or after S seconds"), "S"},
    {"to", 0, 0, G_OPTION_ARG_STRING, (void *)&self->to_text,
     N_("Only frames that ended at or before S seconds"), "S"},
    G_OPTION_ENTRY_NULL,
  };
  /* clang-format on */

  self->database = ds_cli_open(cli, entries + !takes_counters, error);
  self->span = (DsSpan){.session = DS_SESSION(self->database), .to = INFINITY};
  if (!self->database || !ds_cli_parse_number("--run", self->run_text, 1, G_MAXINT, &run, error) ||
      !ds_cli_parse_number("--surface", self->surface_text, 0, G_MAXINT, &surface, error) ||
      !parse_time("--from", self->from_text, 0, &self->span.from, error) ||
      !parse_time("--to", self->to_text, self->span.from, &self->span.to, error))
    return FALSE;
  self->span.run = self->run = ds_session_get_run(self->span.session, (guint)run, error);
  if (!self->run)
    return FALSE;
  for (guint i = 0; i < self->run->surfaces->len; i++) {
    self->span.surface = &g_array_index(self->run->surfaces, DsSurfaceInfo, i);
    if (!self->surface_text || self->span.surface->surface == surface)
      return TRUE;
  }
  if (self->surface_text)
    ds_cli_fail(error, _("Run %u has no surface %u; “drawscope-cli info” lists them"),
                self->run->number, (guint)surface);
  else
    ds_cli_fail(error, _("Run %u has no frames"), self->run->number);
  return FALSE;
}

static void
add_statistics(JsonBuilder *json, DsTable *table, const DsCounterInfo *counter,
               const DsStatistics *statistics)
{
  static const char *const names[] = {"min", "mean", "median", "p95", "p99", "max"};
  const DsSeriesSummary *summary = &statistics->summary;
  const double figures[] = {summary->minimum, summary->mean, summary->median,
                            summary->p95,     summary->p99,  summary->maximum};

  ds_json_begin_object(json, NULL);
  ds_json_string(json, "id", counter->id);
  ds_json_string(json, "unit", counter->unit);
  ds_json_int(json, "frames", (gint64)summary->count);
  ds_table_add(table, "%s", counter->id);
  ds_table_add(table, "%" G_GSIZE_FORMAT, summary->count);
  for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
    ds_json_figure(json, names[i], figures[i]);
    ds_table_take(table, ds_series_format(figures[i], counter->unit));
  }
  ds_json_figure(json, "highest_percent", summary->highest_percent);
  if (!isnan(statistics->rate)) {
    ds_json_double(json, "fps", statistics->rate);
    ds_json_double(json, "low_fps", statistics->low_rate);
  }
  ds_json_double(json, "bin_width", statistics->bin_width);
  ds_json_begin_array(json, "bins");
  for (guint i = 0; i < DS_STATISTICS_BINS; i++)
    ds_json_int(json, NULL, (gint64)statistics->bins[i]);
  json_builder_end_object(json_builder_end_array(json));
}

DsExit
ds_cli_statistics(DsCli *cli, GError **error)
{
  g_auto(Reading) reading = {0};
  g_autoptr(GArray) counters = open_span(&reading, cli, TRUE, error)
                                   ? ds_cli_find_counters(reading.run, reading.ids, error)
                                   : NULL;
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(DsTable) table = ds_table_new(_("Counter"), _(">Frames"), _(">Least"), _(">Mean"),
                                          _(">Median"), _(">95th"), _(">99th"), _(">Most"), NULL);
  double rate = NAN, low_rate = NAN;

  if (!counters)
    return DS_EXIT_ERROR;
  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < counters->len; i++) {
    const DsCounterInfo *counter = &g_array_index(counters, DsCounterInfo, i);
    DsStatistics statistics;
    if (!ds_statistics_read(&statistics, &reading.span, counter, NULL, error))
      return DS_EXIT_ERROR;
    if (reading.ids || statistics.summary.count > 0)
      add_statistics(json, table, counter, &statistics);
    rate = fmax(rate, statistics.rate);
    low_rate = fmax(low_rate, statistics.low_rate);
  }
  ds_cli_print_list(cli, json, table);
  if (!cli->json && !isnan(rate))
    ds_cli_print(_("%.1f frames per second; 1 %% low: %.1f"), rate, low_rate);
  return DS_EXIT_SUCCESS;
}

DsExit
ds_cli_batches(DsCli *cli, GError **error)
{
  g_auto(Reading) reading = {0};
  g_autoptr(GArray) totals = open_span(&reading, cli, FALSE, error)
                                 ? ds_totals_read(&reading.span, "batches", error)
                                 : NULL;
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(DsTable) table = ds_table_new(_("Batch size"), _(">Draws"), _(">Per frame"), NULL);

  if (!totals)
    return DS_EXIT_ERROR;
  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < totals->len; i++) {
    const DsTotal *total = &g_array_index(totals, DsTotal, i);
    double draws = total->summary.count > 0 ? total->summary.sum : NAN;
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "id", total->counter.id);
    ds_json_string(json, "name", total->counter.name);
    ds_json_figure(json, "draws", draws);
    ds_json_figure(json, "per_frame", draws / (double)total->summary.count);
    json_builder_end_object(json);
    ds_table_add(table, "%s", total->counter.name);
    ds_table_take(table, ds_series_format(draws, ""));
    ds_table_take(table, ds_series_format(draws / (double)total->summary.count, ""));
  }
  return ds_cli_print_list(cli, json, table);
}

static void
add_hitch(JsonBuilder *json, DsTable *table, const DsHitch *hitch)
{
  g_autofree char *causes = ds_hitch_describe_causes(hitch);

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "frame", (gint64)hitch->frame);
  ds_json_double(json, "time", hitch->time);
  ds_json_double(json, "frame_time", hitch->frame_time);
  ds_json_double(json, "usual", hitch->usual);
  ds_json_begin_array(json, "causes");
  for (guint i = 0; i < hitch->n_causes; i++) {
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "counter", hitch->causes[i].counter);
    ds_json_double(json, "value", hitch->causes[i].value);
    ds_json_double(json, "usual", hitch->causes[i].usual);
    json_builder_end_object(json);
  }
  json_builder_end_object(json_builder_end_array(json));
  ds_table_add(table, "%" G_GUINT64_FORMAT, hitch->frame);
  ds_table_add(table, "%.3f", hitch->time);
  ds_table_take(table, ds_series_format(hitch->frame_time, "ms"));
  ds_table_take(table, ds_series_format(hitch->usual, "ms"));
  ds_table_add(table, "%s", causes);
}

DsExit
ds_cli_hitches(DsCli *cli, GError **error)
{
  g_auto(Reading) reading = {0};
  g_autoptr(DsHitchFinder) finder = ds_hitch_finder_new();
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(DsTable) table =
      ds_table_new(_(">Frame"), _(">Time (s)"), _(">Took"), _(">Usual"), _("What happened"), NULL);
  guint count = 0;

  if (!open_span(&reading, cli, FALSE, error))
    return DS_EXIT_ERROR;

  /* The frames before the span say what is usual at its start. */
  DsSpan searched = reading.span;
  searched.from = 0;
  g_autoptr(GArray) hitches = ds_hitch_finder_update(finder, &searched, NULL, error);
  if (!hitches)
    return DS_EXIT_ERROR;
  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < hitches->len; i++)
    if (g_array_index(hitches, DsHitch, i).time >= reading.span.from) {
      add_hitch(json, table, &g_array_index(hitches, DsHitch, i));
      count++;
    }
  if (count > 0 || cli->json)
    return ds_cli_print_list(cli, json, table);
  ds_cli_print("%s", _("No hitches"));
  return DS_EXIT_SUCCESS;
}
