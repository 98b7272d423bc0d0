/* The edits that are active in the running program, and those that were in the selected capture. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_EDITS_PANEL (ds_edits_panel_get_type())
G_DECLARE_FINAL_TYPE(DsEditsPanel, ds_edits_panel, DS, EDITS_PANEL, DsPanel)

G_END_DECLS
