#include "remote/host/machine/ds-shell.h"

G_DEFINE_INTERFACE(DsShell, ds_shell, G_TYPE_OBJECT)

static void
ds_shell_default_init(DsShellInterface *iface)
{
}
