#include "app/cli/ds-cli-target.h"

#include "app/cli/ds-cli-prompter.h"

#define MAX_SECONDS 86400

gboolean
ds_target_options_reach(DsTargetOptions *options, GError **error)
{
  g_autoptr(DsAddress) address = ds_address_parse(options->target, error);
  g_autoptr(DsPrompter) prompter = ds_cli_prompter_new();
  guint64 timeout = DS_DEFAULT_TIMEOUT, reconnect = DS_DEFAULT_RECONNECT;

  if (!address ||
      !ds_cli_parse_number("--timeout", options->timeout, 1, MAX_SECONDS, &timeout, error) ||
      !ds_cli_parse_number("--reconnect", options->reconnect, 0, MAX_SECONDS, &reconnect, error))
    return FALSE;
  DsConnectOptions connect = {
      .prompter = prompter,
      .ssh_config = options->ssh_config,
      .timeout = (int)timeout,
      .reconnect = reconnect ? (int)reconnect : DS_RECONNECT_NEVER,
  };
  options->machine = ds_machine_connect(address, &connect, NULL, error);
  return options->machine != NULL;
}

static gboolean
choose_only_program(DsTargetOptions *options, GError **error)
{
  g_autoptr(GPtrArray) programs = ds_machine_list_programs(options->machine, NULL, error);
  const DsProgram *only = programs && programs->len == 1 ? programs->pdata[0] : NULL;

  if (only && only->problem)
    ds_cli_fail(error, "%s", only->problem);
  else if (only)
    options->process = only->pid;
  else if (programs && programs->len == 0)
    ds_cli_fail(error, _("No program with the agent is using OpenGL at %s"), options->target);
  else if (programs)
    ds_cli_fail(error,
                _("Several programs are at %s; choose one with --pid, from “drawscope-cli ps”"),
                options->target);
  return options->process != 0;
}

gboolean
ds_target_options_connect(DsTargetOptions *options, const DsCli *cli, GError **error)
{
  gboolean local = !options->target || g_str_equal(options->target, "local");
  gboolean launches = cli->n_arguments > 0;
  guint64 pid = 0;

  if (!ds_cli_parse_number("--pid", options->pid, 1, G_MAXINT, &pid, error))
    return FALSE;
  if (pid ? launches : !launches && local) {
    ds_cli_fail(error, _("Give either a program to launch, after “--”, or --pid"));
    return FALSE;
  }
  if (!launches && (options->folder || options->environment || options->display)) {
    ds_cli_fail(error, _("--directory, --env and --display are for a program that is launched"));
    return FALSE;
  }
  options->process = (int)pid;
  return ds_target_options_reach(options, error) &&
         (launches || pid || choose_only_program(options, error));
}

DsTarget *
ds_target_options_start(const DsTargetOptions *options, const DsCli *cli, const DsTargetPlan *plan,
                        DsRecorder *recorder, GError **error)
{
  if (options->process)
    return ds_machine_attach(options->machine, options->process, plan, recorder, error);

  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (options->environment)
    g_strv_builder_addv(builder, (const char **)options->environment);
  if (options->added_environment)
    g_strv_builder_addv(builder, (const char **)options->added_environment);

  g_auto(GStrv) environment = g_strv_builder_end(builder);
  if (options->display)
    environment =
        g_environ_setenv(environment, strchr(options->display, ':') ? "DISPLAY" : "WAYLAND_DISPLAY",
                         options->display, TRUE);
  DsCommandLine command = {
      .argv = (const char *const *)cli->arguments,
      .folder = options->folder,
      .environment = (const char *const *)environment,
      .inherit_stdin = TRUE,
  };
  return ds_machine_launch(options->machine, &command, plan, recorder, error);
}

void
ds_target_options_clear(DsTargetOptions *options)
{
  g_clear_object(&options->machine);
  g_free(options->target);
  g_free(options->pid);
  g_free(options->ssh_config);
  g_free(options->timeout);
  g_free(options->reconnect);
  g_free(options->folder);
  g_free(options->display);
  g_strfreev(options->environment);
}
