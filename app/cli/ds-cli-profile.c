/* drawscope-cli profile */
#include "app/cli/ds-cli-reading.h"

#include <math.h>

#include "model/profile/ds-cost-rows.h"
#include "model/profile/ds-diagnosis.h"

#define DEFAULT_ROWS 20

static void
add_timing(JsonBuilder *json, const char *name, const DsTiming *timing)
{
  ds_json_begin_object(json, name);
  ds_json_string(json, "method", timing->frames ? ds_timing_get_method(timing) : NULL);
  ds_json_string(json, "reason", timing->reason);
  ds_json_int(json, "frames", timing->frames);
  ds_json_figure(json, "total_ms", timing->total_ms);
  json_builder_end_object(json);
}

static void
add_row(JsonBuilder *json, DsProfile *profile, DsCostGrouping grouping, const DsCostRow *row)
{
  ds_json_begin_object(json, NULL);
  if (row->number)
    ds_json_int(json, ds_cost_groupings[grouping], row->number);
  if (row->resource)
    ds_json_int(json, "resource", (gint64)row->resource);
  ds_json_string(json, "name", row->title);
  ds_json_string(json, "detail", row->detail);
  ds_cost_to_json(&row->cost, json);
  ds_json_figure(json, "share", row->share);
  ds_json_int(json, "draws", row->draws);
  ds_json_count(json, "primitives", isnan(row->primitives) ? DS_UNKNOWN : (gint64)row->primitives);
  ds_json_begin_array(json, "events");
  for (guint i = 0; i < row->events->len; i++)
    ds_json_int(json, NULL, g_array_index(row->events, guint, i));
  json_builder_end_array(json);
  ds_json_begin_object(json, "counters");
  for (guint i = 0; i < ds_profile_get_n_counters(profile); i++)
    ds_json_figure(json, ds_profile_get_counter(profile, i)->id, row->counters[i]);
  json_builder_end_object(json);
  json_builder_end_object(json);
}

static void
print_json(DsProfile *profile, DsCostGrouping grouping, GPtrArray *rows)
{
  const DsProfileInfo *info = ds_profile_get_info(profile);
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_object(json, NULL);
  ds_json_int(json, "capture", ds_capture_get_number(ds_profile_get_capture(profile)));
  add_timing(json, "draws", &info->draws);
  add_timing(json, "passes", &info->passes);
  ds_json_figure(json, "joined", info->joined_share);
  ds_json_string(json, "by", ds_cost_groupings[grouping]);
  ds_json_begin_array(json, "rows");
  for (guint i = 0; i < rows->len; i++)
    add_row(json, profile, grouping, rows->pdata[i]);
  json_builder_end_array(json);
  ds_json_print(json_builder_end_object(json));
}

static void
print_table(DsProfile *profile, DsCostGrouping grouping, GPtrArray *rows, gboolean counters)
{
  g_autofree char *summary = ds_profile_describe(profile);
  g_autoptr(DsTable) table =
      ds_table_new(_(">Cost (ms)"), ">±", _(">Share"),
                   grouping == DS_COSTS_BY_EVENT ? _(">Event") : _(">Draws"), NULL);
  guint n_counters = counters ? ds_profile_get_n_counters(profile) : 0;

  for (guint i = 0; i < n_counters; i++) {
    g_autofree char *heading = g_strconcat(">", ds_profile_get_counter(profile, i)->id, NULL);
    ds_table_add_column(table, heading);
  }
  ds_table_add_column(table, _("Name"));
  ds_table_add_column(table, _("Detail"));
  for (guint i = 0; i < rows->len; i++) {
    const DsCostRow *row = rows->pdata[i];
    ds_table_take(table, ds_format_cost(row->cost.value));
    ds_table_take(table, ds_format_cost(ds_cost_row_get_number(row, DS_COST_SPREAD)));
    ds_table_take(table, ds_format_percent(row->share));
    ds_table_add_count(table, grouping == DS_COSTS_BY_EVENT ? row->number : row->draws);
    for (guint j = 0; j < n_counters; j++)
      ds_table_add(table, isnan(row->counters[j]) ? "–" : "%.10g", row->counters[j]);
    ds_table_add(table, "%s", row->title);
    ds_table_add(table, "%s", row->detail);
  }
  ds_table_print(table);
  ds_cli_print("%s", "");
  ds_cli_print("%s", summary);
}

DsExit
ds_cli_profile(DsCli *cli, GError **error)
{
  g_autofree char *by = NULL, *top = NULL;
  gboolean counters = FALSE;
  const GOptionEntry entries[] = {
      {"by", 0, 0, G_OPTION_ARG_STRING, (void *)&by,
       N_("event (the default), pass, program, texture, target or blend"), N_("WHAT")},
      {"top", 0, 0, G_OPTION_ARG_STRING, (void *)&top,
       N_("Only the N costliest (default: 20, or all with --json)"), "N"},
      {"counters", 0, 0, G_OPTION_ARG_NONE, &counters,
       N_("Add the pipeline statistics and hardware counters to the table"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(DsReading) reading = {0};

  if (!ds_reading_open(&reading, cli, DS_READ_CAPTURE, entries, error))
    return DS_EXIT_ERROR;

  guint64 limit = cli->json ? G_MAXINT : DEFAULT_ROWS;
  if (!ds_cli_parse_choice("--by", by, ds_cost_groupings, error) ||
      !ds_cli_parse_number("--top", top, 1, G_MAXINT, &limit, error))
    return DS_EXIT_ERROR;

  DsCostGrouping grouping = ds_cli_find_choice(by, ds_cost_groupings);
  g_autoptr(DsProfile) profile = ds_profile_load(reading.capture, error);
  g_autoptr(GPtrArray) rows = profile ? ds_cost_rows_new(profile, grouping, NULL, error) : NULL;
  if (!rows)
    return DS_EXIT_ERROR;
  g_ptr_array_set_size(rows, (int)MIN(rows->len, limit));
  if (cli->json)
    print_json(profile, grouping, rows);
  else
    print_table(profile, grouping, rows, counters);
  return DS_EXIT_SUCCESS;
}
