/* The layers that a chart can stack. After changing one, queue a redraw of its chart. */
#pragma once

#include "model/ds-timeline.h"
#include "views/ds-chart.h"

G_BEGIN_DECLS

/* One counter as a filled line, broken where it was not measured, with a band from the least to the
 * greatest value where a point stands for several frames. */
DsChartLayer *ds_series_layer_new(const GdkRGBA *color);

/* Borrows `timeline` until the next call. Takes NULL. */
void ds_series_layer_set_timeline(DsChartLayer *layer, const DsTimeline *timeline);

typedef struct {
  double time;
  guint number;
  gboolean current;
} DsChartMark;

/* Numbered flags at moments in time. */
DsChartLayer *ds_marks_layer_new(void);

/* Keeps a reference to `marks`, an array of DsChartMark in order of time. */
void ds_marks_layer_set_marks(DsChartLayer *layer, GArray *marks);

G_END_DECLS
