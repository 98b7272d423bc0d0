/* What the selected capture's events and passes cost: a bar chart, and a table of them or of
 * buckets. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_COSTS_PANEL (ds_costs_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCostsPanel, ds_costs_panel, DS, COSTS_PANEL, DsPanel)

G_END_DECLS
