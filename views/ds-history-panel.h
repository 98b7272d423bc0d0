/* The pixel history: every event that changed the picked pixel. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_HISTORY_PANEL (ds_history_panel_get_type())
G_DECLARE_FINAL_TYPE(DsHistoryPanel, ds_history_panel, DS, HISTORY_PANEL, DsPanel)

G_END_DECLS
