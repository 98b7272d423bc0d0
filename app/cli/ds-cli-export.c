/* drawscope-cli export */
#include "app/cli/ds-cli.h"

#include <glib/gstdio.h>

#include "model/ds-run-export.h"

static gboolean
is_same_file(const char *a, const char *b)
{
  GStatBuf first, second;
  return g_stat(a, &first) == 0 && g_stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

DsExit
ds_cli_export(DsCli *cli, GError **error)
{
  g_autofree char *run_text = NULL, *name = NULL, *path = NULL;
  guint64 run = 0;
  DsExportFormat format = 0;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, N_("The file to write"), N_("FILE")},
      {"format", 0, 0, G_OPTION_ARG_STRING, (void *)&name, N_("csv, json, or trace for Perfetto"),
       N_("FORMAT")},
      {"run", 0, 0, G_OPTION_ARG_STRING, (void *)&run_text,
       N_("The run (default: that of the last capture, or else the longest)"), "N"},
      G_OPTION_ENTRY_NULL,
  };

  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  if (!database || !ds_cli_parse_number("--run", run_text, 1, G_MAXINT, &run, error) ||
      !ds_cli_parse_choice("--format", name, ds_export_format_names, error))
    return DS_EXIT_ERROR;
  if (!path || !name)
    return ds_cli_fail(error, _("%s is needed"), path ? "--format" : "-o");
  if (is_same_file(path, cli->arguments[0]))
    return ds_cli_fail(error, _("“%s” is the session itself"), path);
  while (!g_str_equal(ds_export_format_names[format], name))
    format++;
  if (!ds_run_export_to_file(DS_SESSION(database), (guint)run, format, path, error))
    return DS_EXIT_ERROR;

  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "path", path);
    ds_json_print(json_builder_end_object(json));
  }
  return DS_EXIT_SUCCESS;
}
