/* drawscope-cli run */
#include "app/cli/ds-cli.h"

#include "remote/host/ds-local.h"

DsExit
ds_cli_run(DsCli *cli, GError **error)
{
  g_autofree char *listen = NULL;
  const GOptionEntry entries[] = {
      {"listen", 0, 0, G_OPTION_ARG_STRING, (void *)&listen,
       N_("Listen on this numeric address instead of loopback"), N_("ADDRESS")},
      G_OPTION_ENTRY_NULL,
  };

  if (ds_cli_parse(cli, entries, 1, DS_CLI_PROGRAM, error))
    ds_local_exec((const char *const *)cli->arguments, listen, error);
  return DS_EXIT_ERROR;
}
