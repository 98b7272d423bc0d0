/* The layers that a chart can stack. After changing one, queue a redraw of its chart. */
#pragma once

#include "model/ds-dashboard.h"
#include "views/ds-chart.h"

G_BEGIN_DECLS

typedef struct {
  guint32 color;
  double scale; /* by which values are multiplied to fit the chart's axis */
  gboolean filled;
} DsSeriesStyle;

/* One counter as a line, broken where it was not measured, with a band from the least to the
 * greatest value where a point stands for several frames. */
DsChartLayer *ds_series_layer_new(void);

/* Borrows `timeline` until the next call. Takes NULL. */
void ds_series_layer_set_timeline(DsChartLayer *layer, const DsTimeline *timeline,
                                  DsSeriesStyle style);

/* The dashboard's marks: numbered flags for captures, and dots for the rest. */
DsChartLayer *ds_marks_layer_new(DsDashboard *dashboard);

G_END_DECLS
