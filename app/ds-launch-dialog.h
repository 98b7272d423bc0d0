/* Asks what to launch, remembers the answers, and has the DsWindow that it is transient for do it.
 */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define DS_TYPE_LAUNCH_DIALOG (ds_launch_dialog_get_type())
G_DECLARE_FINAL_TYPE(DsLaunchDialog, ds_launch_dialog, DS, LAUNCH_DIALOG, AdwWindow)

G_END_DECLS
