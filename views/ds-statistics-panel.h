/* The mean, percentiles and histogram of a counter over the selected range. */
#pragma once

#include "views/ds-run-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_STATISTICS_PANEL (ds_statistics_panel_get_type())
G_DECLARE_FINAL_TYPE(DsStatisticsPanel, ds_statistics_panel, DS, STATISTICS_PANEL, DsRunPanel)

G_END_DECLS
