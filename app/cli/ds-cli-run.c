/* drawscope-cli run */
#include "app/cli/ds-cli-conditions.h"
#include "app/cli/ds-cli-hud.h"

#include "remote/host/ds-local.h"
#include "remote/wire/ds-wire.h"

DsExit
ds_cli_run(DsCli *cli, GError **error)
{
  g_autofree char *listen = NULL;
  g_auto(DsHudOptions) hud = {0};
  g_auto(DsConditionOptions) conditions = {0};
  const GOptionEntry entries[] = {
      {"listen", 0, 0, G_OPTION_ARG_STRING, (void *)&listen,
       N_("Listen on this numeric address instead of loopback"), N_("ADDRESS")},
      DS_CONDITION_OPTION_ENTRIES(conditions),
      DS_HUD_OPTION_ENTRIES(hud),
      G_OPTION_ENTRY_NULL,
  };

  if (!ds_cli_parse(cli, entries, 1, DS_CLI_PROGRAM, error) ||
      !ds_condition_options_parse(&conditions, TRUE, error) ||
      !ds_hud_options_apply(&hud, TRUE, error))
    return DS_EXIT_ERROR;

  g_autofree char *counters = hud.counters ? g_strjoinv(",", hud.counters) : NULL;
  if (hud.on)
    g_setenv(DS_ENV_HUD, "1", TRUE);
  if (counters)
    g_setenv(DS_ENV_HUD_COUNTERS, counters, TRUE);
  ds_condition_options_export(&conditions);
  ds_local_exec((const char *const *)cli->arguments, listen, error);
  return DS_EXIT_ERROR;
}
