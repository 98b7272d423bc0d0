/* drawscope-cli export */
#include "app/cli/ds-cli.h"

#include "db/review/ds-database-review.h"
#include "model/ds-run-export.h"

DsExit
ds_cli_export(DsCli *cli, GError **error)
{
  g_autofree char *run_text = NULL, *name = NULL, *path = NULL;
  guint64 run = 0;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, N_("The file to write"), N_("FILE")},
      {"format", 0, 0, G_OPTION_ARG_STRING, (void *)&name, N_("csv, json, or trace for Perfetto"),
       N_("FORMAT")},
      DS_RUN_OPTION(&run_text),
      G_OPTION_ENTRY_NULL,
  };

  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  if (!database || !ds_cli_parse_number("--run", run_text, 1, G_MAXINT, &run, error) ||
      !ds_cli_parse_choice("--format", name, ds_export_format_names, error))
    return DS_EXIT_ERROR;
  if (!path || !name)
    return ds_cli_fail(error, _("%s is needed"), path ? "--format" : "-o");
  if (!ds_database_check_output(database, path, error) ||
      !ds_run_export_to_file(DS_SESSION(database), (guint)run,
                             ds_cli_find_choice(name, ds_export_format_names), path, error))
    return DS_EXIT_ERROR;

  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "path", path);
    ds_json_print(json_builder_end_object(json));
  }
  return DS_EXIT_SUCCESS;
}
