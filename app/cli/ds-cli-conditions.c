#include "app/cli/ds-cli-conditions.h"

#include "model/conditions/ds-experiment-list.h"
#include "model/conditions/ds-time-control.h"

static gboolean
parse_fixed_step(DsConditionOptions *options, GError **error)
{
  if (!options->fixed_step)
    return TRUE;
  if (!ds_time_set_fixed_step(&options->environment, options->fixed_step, error)) {
    g_prefix_error(error, "--fixed-step: ");
    return FALSE;
  }
  /* A program that is already running has only this to go by. */
  const char *exact = g_environ_getenv(options->environment, DS_ENV_FIXED_STEP);
  g_ptr_array_add(options->controls, ds_time_command_fixed_step(g_ascii_strtod(exact, NULL)));
  return TRUE;
}

static gboolean
parse_experiments(DsConditionOptions *options, gboolean launched, GError **error)
{
  g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(DsExperimentChoice));
  g_autoptr(GError) problem = NULL;

  for (GStrv text = options->experiments; text && *text; text++) {
    if (!ds_experiment_list_parse(choices, *text, &problem)) {
      ds_cli_fail(error, _("%s “drawscope-cli experiments” lists them all"), problem->message);
      return FALSE;
    }
  }
  if (choices->len == 0)
    return TRUE;
  if (launched) {
    g_autofree char *list = ds_experiment_list_format(choices);
    options->environment = g_environ_setenv(options->environment, DS_ENV_EXPERIMENTS, list, TRUE);
    return TRUE;
  }

  const DsExperimentChoice *all = (const DsExperimentChoice *)choices->data;
  for (guint i = 0; i < choices->len; i++) {
    if (ds_experiment_table[all[i].experiment].launch_only) {
      ds_cli_fail(error, _("The experiment “%s” must be on from the program’s launch"),
                  ds_experiment_table[all[i].experiment].id);
      return FALSE;
    }
  }
  g_ptr_array_add(options->controls, ds_experiment_command_on(all, choices->len));
  return TRUE;
}

gboolean
ds_condition_options_parse(DsConditionOptions *options, gboolean launched, GError **error)
{
  options->controls = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  return parse_experiments(options, launched, error) && parse_fixed_step(options, error);
}

void
ds_condition_options_export(const DsConditionOptions *options)
{
  for (GStrv variable = options->environment; variable && *variable; variable++) {
    g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
    g_setenv(parts[0], parts[1], TRUE);
  }
}

void
ds_condition_options_clear(DsConditionOptions *options)
{
  g_strfreev(options->experiments);
  g_free(options->fixed_step);
  g_clear_pointer(&options->controls, g_ptr_array_unref);
  g_strfreev(options->environment);
}
