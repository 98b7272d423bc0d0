#include "app/cli/ds-cli-conditions.h"

#include "model/conditions/ds-time-control.h"
#include "remote/wire/ds-wire.h"

static gboolean
parse_fixed_step(DsConditionOptions *options, GError **error)
{
  char *end, text[G_ASCII_DTOSTR_BUF_SIZE];

  if (!options->fixed_step)
    return TRUE;
  double step = g_ascii_strtod(options->fixed_step, &end);
  if (*end || !(step >= DS_TIME_MIN_STEP && step <= DS_TIME_MAX_STEP)) {
    ds_cli_fail(error, _("--fixed-step takes milliseconds from %s to %s, not “%s”"), "0.001",
                "3600000", options->fixed_step);
    return FALSE;
  }
  g_ascii_formatd(text, sizeof text, "%.6f", step);
  options->environment = g_environ_setenv(options->environment, DS_ENV_FIXED_STEP, text, TRUE);
  g_ptr_array_add(options->controls, ds_time_command_fixed_step(g_ascii_strtod(text, NULL)));
  return TRUE;
}

gboolean
ds_condition_options_parse(DsConditionOptions *options, gboolean launched, GError **error)
{
  options->controls = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  return parse_fixed_step(options, error);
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
  g_free(options->fixed_step);
  g_clear_pointer(&options->controls, g_ptr_array_unref);
  g_strfreev(options->environment);
}
