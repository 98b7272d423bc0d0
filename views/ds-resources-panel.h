/* The panel that shows the resources of a capture, their uses, and which passes feed which. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_RESOURCES_PANEL (ds_resources_panel_get_type())
G_DECLARE_FINAL_TYPE(DsResourcesPanel, ds_resources_panel, DS, RESOURCES_PANEL, DsPanel)

G_END_DECLS
