/* Says whether the selected draw can be seen, and why not. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_VERDICT_PANEL (ds_verdict_panel_get_type())
G_DECLARE_FINAL_TYPE(DsVerdictPanel, ds_verdict_panel, DS, VERDICT_PANEL, DsPanel)

G_END_DECLS
