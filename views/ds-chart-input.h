/* Lets a chart move the dashboard's cursor, span and range, by pointer and by keyboard. */
#pragma once

#include "model/ds-dashboard.h"
#include "views/ds-chart.h"

G_BEGIN_DECLS

void ds_chart_control_dashboard(DsChart *chart, DsDashboard *dashboard);

G_END_DECLS
