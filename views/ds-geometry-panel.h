/* The panel that shows the vertices of the selected draw, as a table and a preview. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_GEOMETRY_PANEL (ds_geometry_panel_get_type())
G_DECLARE_FINAL_TYPE(DsGeometryPanel, ds_geometry_panel, DS, GEOMETRY_PANEL, DsPanel)

G_END_DECLS
