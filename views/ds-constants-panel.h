/* The panel that shows the uniforms of the selected event, as a typed tree. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_CONSTANTS_PANEL (ds_constants_panel_get_type())
G_DECLARE_FINAL_TYPE(DsConstantsPanel, ds_constants_panel, DS, CONSTANTS_PANEL, DsPanel)

G_END_DECLS
