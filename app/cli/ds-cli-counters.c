/* drawscope-cli counters */
#include "app/cli/ds-cli-catalogue.h"

#include <gio/gunixoutputstream.h>
#include <math.h>

static void
print_table(const DsCounterRows *timeline)
{
  g_autoptr(DsTable) table = ds_table_new(_(">Frame"), _(">Surface"), _(">Time (s)"), NULL);

  for (guint counter = 0; counter < timeline->n_counters; counter++) {
    const char *id = timeline->counters[counter].id, *unit = timeline->counters[counter].unit;
    gboolean has_unit = *unit && !g_str_equal(unit, "count");
    g_autofree char *heading = g_strconcat(">", id, has_unit ? " (" : NULL, unit, ")", NULL);
    ds_table_add_column(table, heading);
  }
  for (guint i = 0; i < timeline->rows->len; i++) {
    const DsCounterRowInfo *row = &g_array_index(timeline->rows, DsCounterRowInfo, i);
    ds_table_add(table, "%" G_GUINT64_FORMAT, row->frame);
    ds_table_add(table, "%u", row->surface);
    ds_table_add(table, "%.3f", row->time);
    for (guint counter = 0; counter < timeline->n_counters; counter++) {
      double value = ds_counter_rows_get(timeline, counter, i);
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

DsExit
ds_cli_counters(DsCli *cli, GError **error)
{
  g_autofree char *run_text = NULL, *surface_text = NULL;
  g_auto(GStrv) ids = NULL;
  guint64 run_number = 0, surface = 0;
  gboolean csv = FALSE;
  const GOptionEntry entries[] = {
      DS_RUN_OPTION(&run_text),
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
  if (!run)
    return DS_EXIT_ERROR;
  g_autoptr(GArray) counters = ids || csv || cli->json
                                   ? ds_cli_find_counters(run, ids, error)
                                   : ds_counter_rows_find_measured(session, run);
  g_autoptr(DsCounterRows) rows =
      counters ? ds_counter_rows_read(session, run, counters, surface_text ? &surface : NULL, error)
               : NULL;
  if (!rows)
    return DS_EXIT_ERROR;
  if (!csv && !cli->json) {
    print_table(rows);
    return DS_EXIT_SUCCESS;
  }
  g_autoptr(GOutputStream) out = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
  return ds_run_export(session, rows, csv ? DS_EXPORT_CSV : DS_EXPORT_JSON, out, error)
             ? DS_EXIT_SUCCESS
             : DS_EXIT_ERROR;
}
