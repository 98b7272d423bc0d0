/* What the panels about a run have in common: the run, the stretch of it on view, the cursor, the
 * selected range and the graphs. A live target measures the counters that are on the graphs. */
#pragma once

#include "model/ds-graph-set.h"
#include "model/ds-marks.h"
#include "model/ds-selection.h"
#include "model/ds-target.h"

G_BEGIN_DECLS

typedef enum {
  DS_DASHBOARD_RUN = 1 << 0, /* a new snapshot */
  DS_DASHBOARD_MARKS = 1 << 1,
  DS_DASHBOARD_SPAN = 1 << 2,
  DS_DASHBOARD_RANGE = 1 << 3,
  DS_DASHBOARD_CURSOR = 1 << 4,
  DS_DASHBOARD_GRAPHS = 1 << 5, /* the set, or which graph is current */
  DS_DASHBOARD_TARGET = 1 << 6, /* the target, or what it watches */
} DsDashboardChange;

/* For the main thread only. Emits "changed" (guint DsDashboardChange). */
#define DS_TYPE_DASHBOARD (ds_dashboard_get_type())
G_DECLARE_FINAL_TYPE(DsDashboard, ds_dashboard, DS, DASHBOARD, GObject)

/* The one that belongs to a selection, and follows its session and capture. */
DsDashboard *ds_dashboard_get(DsSelection *selection);

/* NULL until the session has been read. If that failed, the error says why. */
DsRunSnapshot *ds_dashboard_get_snapshot(DsDashboard *self);
const GError *ds_dashboard_get_error(DsDashboard *self);
/* The snapshot, if it has frames. */
DsRunSnapshot *ds_dashboard_get_frames(DsDashboard *self);
/* NULL until they have been found. */
const DsMarks *ds_dashboard_get_marks(DsDashboard *self);
void ds_dashboard_set_source(DsDashboard *self, DsRunSource source);

/* The stretch on view. It keeps up with the end of a live run while it is following. */
void ds_dashboard_get_span(DsDashboard *self, double *from, double *to);
gboolean ds_dashboard_is_following(DsDashboard *self);
/* Stays on this stretch, moved to lie within the run. */
void ds_dashboard_set_span(DsDashboard *self, double from, double to);
/* Shows the last `seconds`; 0 for the whole run, and negative for what suits the run. */
void ds_dashboard_follow(DsDashboard *self, double seconds);
/* Multiplies the length of the stretch. `pivot` is the time that stays in place; with NaN that is
 * the end if following, and otherwise the middle. */
void ds_dashboard_zoom(DsDashboard *self, double factor, double pivot);

/* False, giving the span on view, if no range is selected. NaN selects none. */
gboolean ds_dashboard_get_range(DsDashboard *self, double *from, double *to);
void ds_dashboard_set_range(DsDashboard *self, double from, double to);

/* A time, or NaN. */
double ds_dashboard_get_cursor(DsDashboard *self);
void ds_dashboard_set_cursor(DsDashboard *self, double time);

/* Change the set in place, then say so. A session that is being recorded keeps it. */
DsGraphSet *ds_dashboard_get_graphs(DsDashboard *self);
void ds_dashboard_graphs_changed(DsDashboard *self);
/* Shows a set from ds_graph_set_to_string(), or with NULL does nothing. It is not kept. */
void ds_dashboard_show_graphs(DsDashboard *self, const char *text);
/* The graph that counters are added to. Any past the last stands for a new one. */
guint ds_dashboard_get_current_graph(DsDashboard *self);
void ds_dashboard_set_current_graph(DsDashboard *self, guint graph);

/* The target that feeds the session, or NULL. */
DsTarget *ds_dashboard_get_target(DsDashboard *self);
void ds_dashboard_set_target(DsDashboard *self, DsTarget *target);
void ds_dashboard_watch(DsDashboard *self, const DsWatch *change);

/* Where the user's graphs are kept: the keys "graphs", "graph-sets" and "session-graphs". */
GSettings *ds_dashboard_get_settings(DsDashboard *self);
void ds_dashboard_set_settings(DsDashboard *self, GSettings *settings);

G_END_DECLS
