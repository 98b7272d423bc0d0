/* Lists the running programs that have the agent, and has its DsWindow attach to the chosen one. */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define DS_TYPE_ATTACH_DIALOG (ds_attach_dialog_get_type())
G_DECLARE_FINAL_TYPE(DsAttachDialog, ds_attach_dialog, DS, ATTACH_DIALOG, AdwWindow)

G_END_DECLS
