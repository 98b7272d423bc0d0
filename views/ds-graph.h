/* One graph of the dashboard: its chart, under a legend that gives each counter's value. */
#pragma once

#include "views/ds-chart-layers.h"

G_BEGIN_DECLS

#define DS_TYPE_GRAPH (ds_graph_get_type())
G_DECLARE_FINAL_TYPE(DsGraph, ds_graph, DS, GRAPH, GtkBox)

/* `index` is its place in the dashboard's set, which its menu edits. */
DsGraph *ds_graph_new(DsDashboard *dashboard, guint index);
DsChart *ds_graph_get_chart(DsGraph *self);

/* Borrows `run`, and a timeline for each line of `spec`, until the next call. A `compact` graph
 * takes whatever height there is. */
void ds_graph_show(DsGraph *self, const DsGraphSpec *spec, const DsRunInfo *run,
                   DsTimeline *const *timelines, gboolean compact);

/* Shows the dashboard's cursor and range. */
void ds_graph_follow_cursor(DsGraph *self);

G_END_DECLS
