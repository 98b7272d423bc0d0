/* The switches of the experiments, and the legend of the view that is on. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_EXPERIMENTS_PANEL (ds_experiments_panel_get_type())
G_DECLARE_FINAL_TYPE(DsExperimentsPanel, ds_experiments_panel, DS, EXPERIMENTS_PANEL, DsPanel)

G_END_DECLS
