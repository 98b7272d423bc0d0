/* drawscope-cli catalogue */
#include "app/cli/ds-cli-catalogue.h"

GArray *
ds_cli_find_counters(const DsRunInfo *run, GStrv lists, GError **error)
{
  g_autoptr(GArray) counters = g_array_new(FALSE, FALSE, sizeof(DsCounterInfo));
  g_auto(GStrv) ids = run ? ds_cli_split_lists(lists) : NULL;

  for (guint i = 0; ids ? ids[i] != NULL : i < ds_catalogue_get_length(run); i++) {
    DsCounterInfo counter;
    if (!ids) {
      counter = ds_catalogue_get(run, i);
    } else if (!ds_catalogue_find(run, ids[i], &counter)) {
      ds_cli_fail(error, _("Run %u has no counter “%s”; “drawscope-cli catalogue” lists them"),
                  run->number, ids[i]);
      return NULL;
    }
    g_array_append_val(counters, counter);
  }
  return g_steal_pointer(&counters);
}

static void
print_json(GArray *counters)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < counters->len; i++) {
    ds_json_begin_object(json, NULL);
    ds_counter_info_build_json(&g_array_index(counters, DsCounterInfo, i), json);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
}

static void
print_table(GArray *counters)
{
  g_autoptr(DsTable) table =
      ds_table_new(_("Id"), _("Unit"), _("Figure"), _("Source"), _("Description"), NULL);

  for (guint i = 0; i < counters->len; i++) {
    const DsCounterInfo *counter = &g_array_index(counters, DsCounterInfo, i);
    g_autofree char *status = ds_counter_info_dup_status(counter);
    ds_table_add(table, "%s", counter->id);
    ds_table_add(table, "%s", counter->unit);
    ds_table_add(table, "%s", status);
    ds_table_add(table, "%s", counter->source);
    ds_table_add(table, counter->unavailable ? "%s (%s)" : "%s", counter->description,
                 counter->unavailable);
  }
  ds_table_print(table);
}

DsExit
ds_cli_catalogue(DsCli *cli, GError **error)
{
  g_autofree char *run_text = NULL, *search = NULL;
  g_autoptr(DsRunInfo) run = NULL;
  guint64 number = 0;
  const GOptionEntry entries[] = {
      {"search", 0, 0, G_OPTION_ARG_STRING, (void *)&search,
       N_("Only counters that are described by all these words"), N_("WORDS")},
      DS_RUN_OPTION(&run_text),
      G_OPTION_ENTRY_NULL,
  };

  if (!ds_cli_parse(cli, entries, 0, 1, error) ||
      !ds_cli_parse_number("--run", run_text, 1, G_MAXINT, &number, error))
    return DS_EXIT_ERROR;
  if (cli->n_arguments > 0) {
    g_autoptr(DsDatabase) database = ds_cli_open_path(cli->arguments[0], error);
    run = database ? ds_session_get_run(DS_SESSION(database), (guint)number, error) : NULL;
    if (!run)
      return DS_EXIT_ERROR;
  } else if (run_text) {
    return ds_cli_fail(error, _("--run needs a session"));
  }

  g_autoptr(GArray) counters = ds_cli_find_counters(run, NULL, NULL);
  for (guint i = counters->len; i-- > 0;)
    if (!ds_counter_info_matches(&g_array_index(counters, DsCounterInfo, i), search))
      g_array_remove_index(counters, i);
  if (cli->json)
    print_json(counters);
  else if (counters->len > 0)
    print_table(counters);
  else
    ds_cli_print("%s", _("No counter matches"));
  return DS_EXIT_SUCCESS;
}
