/* drawscope-cli report */
#include "app/cli/ds-cli-reading.h"
#include "model/review/ds-html-report.h"

DsExit
ds_cli_report(DsCli *cli, GError **error)
{
  g_autofree char *output = NULL, *capture = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The page to write"), N_("OUT.html")},
      {"capture", 0, 0, G_OPTION_ARG_STRING, &capture, N_("The capture (default: the last)"), "K"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(DsDatabase) database = ds_cli_open(cli, entries, error);
  guint64 number = 0;

  if (!database || !ds_cli_parse_number("--capture", capture, 1, G_MAXUINT, &number, error))
    return DS_EXIT_ERROR;
  if (!output)
    return ds_cli_fail(error, _("-o OUT.html is needed"));

  g_autofree char *name = g_filename_display_basename(cli->arguments[0]);
  g_autoptr(GBytes) page =
      ds_html_report_capture(DS_SESSION(database), (guint)number, name, NULL, error);
  if (!page || !ds_cli_save_bytes(cli, page, output, error))
    return DS_EXIT_ERROR;
  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    g_autofree char *file = g_filename_display_name(output);

    ds_json_begin_object(json, NULL);
    ds_json_string(json, "file", file);
    ds_json_int(json, "bytes", (gint64)g_bytes_get_size(page));
    ds_json_print(json_builder_end_object(json));
  }
  return DS_EXIT_SUCCESS;
}
