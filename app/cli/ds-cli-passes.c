/* drawscope-cli passes */
#include "app/cli/ds-cli-reading.h"
#include "model/ds-pass-graph.h"

static void
add_pass(JsonBuilder *json, const DsPass *pass, const DsFeed *feeds, guint n_feeds)
{
  ds_json_begin_object(json, NULL);
  ds_json_int(json, "pass", pass->number);
  ds_json_string(json, "name", pass->name);
  ds_json_int(json, "first_event", pass->first_event);
  ds_json_int(json, "last_event", pass->last_event);
  ds_json_int(json, "draws", pass->n_draws);
  ds_json_count(json, "primitives", pass->primitives);

  ds_json_begin_array(json, "targets");
  for (guint i = 0; i < pass->n_targets; i++) {
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "name", pass->targets[i].name);
    ds_json_int(json, "resource", (gint64)pass->targets[i].resource);
    ds_json_int(json, "level", pass->targets[i].level);
    ds_json_int(json, "layer", pass->targets[i].layer);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);

  ds_json_begin_array(json, "fed_by");
  for (guint i = 0; i < n_feeds; i++) {
    const DsFeed *feed = &feeds[i];
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "pass", feed->from);
    ds_json_int(json, "resource", (gint64)feed->resource);
    ds_json_string(json, "kind", ds_feed_kind_to_string(feed->kind));
    ds_json_int(json, "event", feed->event);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static int
compare_numbers(gconstpointer a, gconstpointer b)
{
  return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

static void
add_row(DsTable *table, const DsPass *pass, const DsFeed *feeds, guint n_feeds)
{
  g_autoptr(GString) sources = g_string_new(NULL);
  g_autofree guint *from = g_new(guint, n_feeds + 1);

  for (guint i = 0; i < n_feeds; i++)
    from[i] = feeds[i].from;
  qsort(from, n_feeds, sizeof *from, compare_numbers);
  for (guint i = 0; i < n_feeds; i++)
    if (i == 0 || from[i] != from[i - 1])
      g_string_append_printf(sources, "%s%u", i ? ", " : "", from[i]);

  ds_table_add_count(table, pass->number);
  ds_table_add(table, "%s", pass->name);
  ds_table_add(table, "%u-%u", pass->first_event, pass->last_event);
  ds_table_add_count(table, pass->n_draws);
  ds_table_add_count(table, pass->primitives);
  ds_table_add(table, "%s", sources->str);
  ds_table_add(table, "%s", pass->description);
}

DsExit
ds_cli_passes(DsCli *cli, GError **error)
{
  g_auto(DsReading) reading = {0};
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autoptr(DsTable) table = ds_table_new(_(">Pass"), _("Name"), _("Events"), _(">Draws"),
                                          _(">Primitives"), _("Fed by"), _("Targets"), NULL);

  if (!ds_reading_open(&reading, cli, DS_READ_CAPTURE, NULL, error))
    return DS_EXIT_ERROR;

  g_autoptr(GArray) feeds = ds_pass_graph_new(reading.capture);
  ds_json_begin_array(json, NULL);
  for (guint number = 1, end = 0; number <= ds_capture_get_n_passes(reading.capture); number++) {
    const DsPass *pass = ds_capture_get_pass(reading.capture, number);
    const guint first = end;

    while (end < feeds->len && g_array_index(feeds, DsFeed, end).to == number)
      end++;
    const DsFeed *own = end > first ? &g_array_index(feeds, DsFeed, first) : NULL;
    if (cli->json)
      add_pass(json, pass, own, end - first);
    else
      add_row(table, pass, own, end - first);
  }
  return ds_cli_print_list(cli, json, table);
}
