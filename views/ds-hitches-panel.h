/* The slow frames of a run, and what happened in each. */
#pragma once

#include "views/ds-run-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_HITCHES_PANEL (ds_hitches_panel_get_type())
G_DECLARE_FINAL_TYPE(DsHitchesPanel, ds_hitches_panel, DS, HITCHES_PANEL, DsRunPanel)

G_END_DECLS
