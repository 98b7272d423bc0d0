#include "app/cli/ds-cli-hud.h"

#include "remote/wire/ds-key.h"
#include "remote/wire/ds-wire.h"

gboolean
ds_hud_options_apply(DsHudOptions *options, gboolean launched, GError **error)
{
  DsKey key;

  options->on = options->on || options->counters || options->key;
  if (!options->key)
    return TRUE;
  if (!ds_key_parse(options->key, &key)) {
    ds_cli_fail(error, _("--hud-key takes a key such as F9, Pause or Ctrl+Alt+H, not “%s”"),
                options->key);
    return FALSE;
  }
  if (!launched) {
    ds_cli_fail(error, _("--hud-key cannot change the key of a program that is already running"));
    return FALSE;
  }
  g_setenv(DS_ENV_HUD_KEY, options->key, TRUE);
  return TRUE;
}

void
ds_hud_options_clear(DsHudOptions *options)
{
  g_strfreev(options->counters);
  g_free(options->key);
}
