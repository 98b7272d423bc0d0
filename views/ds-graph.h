/* One counter's chart under a heading that gives its name and its figures. */
#pragma once

#include "views/ds-chart-layers.h"

G_BEGIN_DECLS

#define DS_TYPE_GRAPH (ds_graph_get_type())
G_DECLARE_FINAL_TYPE(DsGraph, ds_graph, DS, GRAPH, GtkBox)

/* `position` is the counter's among the run's, and decides its colour. */
DsGraph *ds_graph_new(guint position);
guint ds_graph_get_position(DsGraph *self);
DsChart *ds_graph_get_chart(DsGraph *self);

/* `counter` is an entry of a COUNTERS record. Takes `timeline`. */
void ds_graph_set_data(DsGraph *self, DsValue *counter, DsTimeline *timeline, GArray *marks);

/* The heading gives the value at `time`, or with NaN the newest. */
void ds_graph_set_cursor(DsGraph *self, double time);

/* The name by which a counter is shown. */
const char *ds_counter_get_title(DsValue *counter);

G_END_DECLS
