#include "app/connect/ds-machines.h"

#include "app/connect/ds-dialog-prompter.h"
#include "app/ds-application.h"
#include "app/ds-launch-history.h"

#define MAX_REMEMBERED 12

DsMachine *
ds_machines_connect(const char *address, const char *token, GCancellable *cancellable,
                    GError **error)
{
  g_autoptr(DsAddress) parsed = ds_address_parse(address, error);
  g_autoptr(DsPrompter) prompter = g_object_new(DS_TYPE_DIALOG_PROMPTER, NULL);
  DsConnectOptions options = {
      .prompter = prompter, .token = token, .reconnect = DS_RECONNECT_ALWAYS};

  return parsed != NULL ? ds_machine_connect(parsed, &options, cancellable, error) : NULL;
}

const char *
ds_machines_shorten(const char *address)
{
  const char *separator = strstr(address, "://");

  return separator != NULL ? separator + strlen("://") : address;
}

const char *
ds_machines_get_remote_name(DsMachine *machine)
{
  const DsAddress *address = machine != NULL ? ds_machine_get_address(machine) : NULL;

  return address != NULL && address->transport != DS_TRANSPORT_LOCAL
             ? ds_machines_shorten(address->text)
             : NULL;
}

GStrv
ds_machines_dup_remembered(void)
{
  return g_settings_get_strv(ds_settings(), "remembered-targets");
}

static void
store_remembered(const char *address, gboolean keep)
{
  g_auto(GStrv) old = ds_machines_dup_remembered();
  const char *addresses[MAX_REMEMBERED + 1] = {keep ? address : NULL};
  guint count = keep ? 1 : 0;

  for (char **other = old; *other != NULL && count < MAX_REMEMBERED; other++)
    if (!g_str_equal(*other, address))
      addresses[count++] = *other;
  g_settings_set_strv(ds_settings(), "remembered-targets", addresses);
}

void
ds_machines_remember(const char *address)
{
  store_remembered(address, TRUE);
}

void
ds_machines_forget(const char *address)
{
  store_remembered(address, FALSE);
  ds_launch_history_forget(address);
}
