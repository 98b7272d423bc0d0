/* drawscope-cli experiments */
#include "app/cli/ds-cli.h"

#include "model/codec/ds-experiment-table.h"

static const char *const group_ids[DS_N_EXPERIMENT_GROUPS] = {"stages", "bandwidth", "views",
                                                              "device"};

static void
print_json(void)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_array(json, NULL);
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    const DsExperimentRow *row = &ds_experiment_table[i];
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "name", row->id);
    ds_json_string(json, "group", group_ids[row->group]);
    ds_json_string(json, "title", _(row->title));
    ds_json_string(json, "description", _(row->description));
    ds_json_string(json, "example_value", row->example);
    ds_json_boolean(json, "needs_value",
                    row->argument != DS_ARGUMENT_NONE && row->argument != DS_ARGUMENT_GLSL);
    ds_json_boolean(json, "launch_only", row->launch_only);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
}

static void
print_table(void)
{
  g_autoptr(DsTable) table = ds_table_new(_("Experiment"), C_("time", "From"), _("Effect"), NULL);

  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++) {
    const DsExperimentRow *row = &ds_experiment_table[i];
    if (row->argument == DS_ARGUMENT_NONE)
      ds_table_add(table, "%s", row->id);
    else
      ds_table_add(table, row->argument == DS_ARGUMENT_GLSL ? "%s[=%s]" : "%s=%s", row->id,
                   row->example);
    ds_table_add(table, "%s", row->launch_only ? _("launch") : _("any frame"));
    ds_table_add(table, "%s", _(row->description));
  }
  ds_table_print(table);
}

DsExit
ds_cli_experiments(DsCli *cli, GError **error)
{
  if (!ds_cli_parse(cli, NULL, 0, 0, error))
    return DS_EXIT_ERROR;
  if (cli->json)
    print_json();
  else
    print_table();
  return DS_EXIT_SUCCESS;
}
