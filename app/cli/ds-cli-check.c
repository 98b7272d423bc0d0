/* drawscope-cli check */
#include "app/cli/ds-cli.h"

DsExit
ds_cli_check(DsCli *cli, GError **error)
{
  g_autoptr(GError) failure = NULL;
  g_autoptr(DsDatabase) database = ds_cli_open(cli, NULL, &failure);
  g_autoptr(GPtrArray) faults = database ? ds_database_check(database, NULL, &failure) : NULL;

  /* Damage that keeps the file from opening is a finding too. */
  if (g_error_matches(failure, DS_ERROR, DS_ERROR_DAMAGED)) {
    faults = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(faults, g_strdup(failure->message));
  } else if (!faults) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return DS_EXIT_ERROR;
  }

  if (cli->json) {
    g_autoptr(JsonBuilder) json = json_builder_new();
    ds_json_begin_object(json, NULL);
    ds_json_boolean(json, "ok", faults->len == 0);
    ds_json_begin_array(json, "faults");
    for (guint i = 0; i < faults->len; i++)
      ds_json_string(json, NULL, faults->pdata[i]);
    json_builder_end_array(json);
    ds_json_print(json_builder_end_object(json));
  } else if (faults->len == 0) {
    ds_cli_print(_("“%s” is sound"), cli->arguments[0]);
  } else {
    for (guint i = 0; i < faults->len; i++)
      ds_cli_print("%s", (const char *)faults->pdata[i]);
  }
  return faults->len ? DS_EXIT_DIFFERENT : DS_EXIT_SUCCESS;
}
