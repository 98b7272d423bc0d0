/* What differs in the launch dialog when the program is to run on another machine. */
#pragma once

#include <adwaita.h>

#include "app/connect/ds-machines.h"

G_BEGIN_DECLS

typedef struct _DsRemoteLaunch DsRemoteLaunch;

/* Takes the dialog's entry rows from their settings, and fills them with what was last launched on
 * `machine`. The dialog owns the result. */
DsRemoteLaunch *ds_remote_launch_new(GtkWindow *dialog, GtkEditable *fields[DS_N_LAUNCH_TEXTS],
                                     DsMachine *machine, const char *program);

/* NULL for a NULL `self`. */
DsMachine *ds_remote_launch_get_machine(DsRemoteLaunch *self);
void ds_remote_launch_remember(DsRemoteLaunch *self);

G_END_DECLS
