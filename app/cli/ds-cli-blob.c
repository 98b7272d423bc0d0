/* drawscope-cli blob */
#include "app/cli/ds-cli-reading.h"

static gboolean
parse_hash(const char *text, DsHash *hash)
{
  if (strlen(text) != 2 * sizeof hash->bytes)
    return FALSE;
  for (gsize i = 0; i < sizeof hash->bytes; i++) {
    int high = g_ascii_xdigit_value(text[2 * i]), low = g_ascii_xdigit_value(text[2 * i + 1]);
    if (high < 0 || low < 0)
      return FALSE;
    hash->bytes[i] = (guint8)(high << 4 | low);
  }
  return TRUE;
}

DsExit
ds_cli_blob(DsCli *cli, GError **error)
{
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The file to write"), N_("OUT")},
      G_OPTION_ENTRY_NULL,
  };
  DsHash hash;

  if (!ds_cli_parse(cli, entries, 2, 2, error))
    return DS_EXIT_ERROR;
  if (!output)
    return ds_cli_fail(error, _("-o OUT is needed"));
  if (!parse_hash(cli->arguments[1], &hash))
    return ds_cli_fail(error, _("A blob’s hash is 32 hexadecimal digits, not “%s”"),
                       cli->arguments[1]);

  g_autoptr(DsDatabase) database = ds_cli_open_path(cli->arguments[0], error);
  g_autoptr(GBytes) bytes =
      database ? ds_session_read_blob(DS_SESSION(database), &hash, error) : NULL;
  if (!bytes || !ds_cli_save_bytes(DS_SESSION(database), bytes, output, error))
    return DS_EXIT_ERROR;

  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "size", (gint64)g_bytes_get_size(bytes));
    ds_json_print(json_builder_end_object(json));
  }
  return DS_EXIT_SUCCESS;
}
