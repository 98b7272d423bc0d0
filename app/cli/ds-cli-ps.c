/* drawscope-cli ps */
#include "app/cli/ds-cli-target.h"
#include "remote/host/adb/ds-android.h"

static void
print_json(GPtrArray *programs)
{
  g_autoptr(JsonBuilder) json = json_builder_new();

  ds_json_begin_array(json, NULL);
  for (guint i = 0; i < programs->len; i++) {
    const DsProgram *program = programs->pdata[i];
    ds_json_begin_object(json, NULL);
    ds_json_int(json, "pid", program->pid);
    ds_json_string(json, "name", program->name);
    ds_json_int(json, "port", program->port);
    ds_json_string(json, "api", *program->api ? program->api : NULL);
    ds_json_boolean(json, "busy", program->busy);
    ds_json_boolean(json, "forbidden", program->forbidden);
    ds_json_string(json, "problem", program->problem);
    json_builder_end_object(json);
  }
  ds_json_print(json_builder_end_array(json));
}

static void
print_table(GPtrArray *programs)
{
  g_autoptr(DsTable) table =
      ds_table_new(_(">PID"), _(">Port"), _("Name"), _("API"), _("State"), NULL);

  for (guint i = 0; i < programs->len; i++) {
    const DsProgram *program = programs->pdata[i];
    ds_table_add(table, "%d", program->pid);
    ds_table_add(table, "%d", program->port);
    ds_table_add(table, "%s", program->name);
    ds_table_add(table, "%s", program->api);
    ds_table_add(table, "%s",
                 program->problem     ? program->problem
                 : program->forbidden ? _("forbids inspection")
                 : program->busy      ? _("attached")
                                      : _("ready"));
  }
  ds_table_print(table);
}

static DsExit
print_apps(DsCli *cli, DsMachine *machine, GError **error)
{
  if (!DS_IS_ANDROID(machine))
    return ds_cli_fail(error, _("--apps needs an Android device"));

  g_auto(GStrv) packages = ds_android_list_packages(DS_ANDROID(machine), NULL, error);
  g_autoptr(JsonBuilder) json = json_builder_new();
  if (!packages)
    return DS_EXIT_ERROR;

  ds_json_begin_array(json, NULL);
  for (char **package = packages; *package; package++) {
    ds_json_begin_object(json, NULL);
    ds_json_string(json, "package", *package);
    json_builder_end_object(json);
    if (!cli->json)
      ds_cli_print("%s", *package);
  }
  if (cli->json)
    ds_json_print(json_builder_end_array(json));
  else if (!*packages)
    ds_cli_print("%s", _("No debuggable app is installed"));
  return DS_EXIT_SUCCESS;
}

DsExit
ds_cli_ps(DsCli *cli, GError **error)
{
  g_auto(DsTargetOptions) options = {0};
  gboolean apps = FALSE;
  const GOptionEntry entries[] = {{"apps", 0, 0, G_OPTION_ARG_NONE, &apps,
                                   N_("List the debuggable apps of an Android device instead"),
                                   NULL},
                                  DS_MACHINE_OPTION_ENTRIES(options),
                                  G_OPTION_ENTRY_NULL};

  if (!ds_cli_parse(cli, entries, 0, 1, error))
    return DS_EXIT_ERROR;
  options.target = g_strdup(cli->arguments[0]);
  if (!ds_target_options_reach(&options, error))
    return DS_EXIT_ERROR;
  if (apps)
    return print_apps(cli, options.machine, error);
  g_autoptr(GPtrArray) programs = ds_machine_list_programs(options.machine, NULL, error);
  if (!programs)
    return DS_EXIT_ERROR;

  if (cli->json)
    print_json(programs);
  else if (programs->len > 0)
    print_table(programs);
  else
    ds_cli_print(
        "%s", _("No program with the agent is using OpenGL; start one with “drawscope-cli run”"));
  return DS_EXIT_SUCCESS;
}
