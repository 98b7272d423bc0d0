/* The panel that shows the state going into the selected event, stage by stage. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_PIPELINE_PANEL (ds_pipeline_panel_get_type())
G_DECLARE_FINAL_TYPE(DsPipelinePanel, ds_pipeline_panel, DS, PIPELINE_PANEL, DsPanel)

G_END_DECLS
