/* Lists the programs of a target, and has the DsWindow that it is transient for attach to one. */
#pragma once

#include "app/ds-window.h"

G_BEGIN_DECLS

#define DS_TYPE_CONNECT_DIALOG (ds_connect_dialog_get_type())
G_DECLARE_FINAL_TYPE(DsConnectDialog, ds_connect_dialog, DS, CONNECT_DIALOG, AdwWindow)

/* Opens on `machine`, whose login is reused; on this machine if that is NULL. */
GtkWindow *ds_connect_dialog_new(DsWindow *window, DsMachine *machine);

G_END_DECLS
