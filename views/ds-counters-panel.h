/* The information strip, and the graphs of a run's counters. */
#pragma once

#include "views/ds-run-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_COUNTERS_PANEL (ds_counters_panel_get_type())
G_DECLARE_FINAL_TYPE(DsCountersPanel, ds_counters_panel, DS, COUNTERS_PANEL, DsRunPanel)

G_END_DECLS
