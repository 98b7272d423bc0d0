/* Graphs of a run's counters, which scroll while it is recorded. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_COUNTERS_PANEL (ds_counters_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCountersPanel, ds_counters_panel, DS, COUNTERS_PANEL, DsPanel)

G_END_DECLS
