/* The panel that shows the source and logs of the selected event's shaders. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_SHADER_PANEL (ds_shader_panel_get_type())
G_DECLARE_FINAL_TYPE(DsShaderPanel, ds_shader_panel, DS, SHADER_PANEL, DsPanel)

G_END_DECLS
