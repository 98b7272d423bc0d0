/* Asks what to launch, and has the DsWindow that it is transient for do it. */
#pragma once

#include <adwaita.h>

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

#define DS_TYPE_LAUNCH_DIALOG (ds_launch_dialog_get_type())
G_DECLARE_FINAL_TYPE(DsLaunchDialog, ds_launch_dialog, DS, LAUNCH_DIALOG, AdwWindow)

/* Launches on another machine. `package` may be NULL, for what was last launched there. */
void ds_launch_dialog_set_machine(DsLaunchDialog *self, DsMachine *machine, const char *package);

G_END_DECLS
