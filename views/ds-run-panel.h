/* The base of the panels about a run: it follows the dashboard, and reads off the main thread. */
#pragma once

#include "model/ds-dashboard.h"
#include "views/ds-panel.h"

G_BEGIN_DECLS

/* The dashboard at one moment. `snapshot` has frames. */
typedef struct {
  DsRunSnapshot *snapshot;
  double from, to; /* on view */
  DsSpan range;    /* selected, or else on view */
  gboolean selected;
  guint width; /* of the panel */
  DsGraphSet graphs;
  const char *counter; /* interned; see ds_run_panel_set_counter() */
} DsRunQuery;

#define DS_TYPE_RUN_PANEL (ds_run_panel_get_type())
G_DECLARE_DERIVABLE_TYPE(DsRunPanel, ds_run_panel, DS, RUN_PANEL, DsPanel)

struct _DsRunPanelClass {
  DsPanelClass parent_class;

  guint follows; /* the DsDashboardChange after which it reads and shows again */

  /* Runs on another thread, and may be NULL. */
  gpointer (*read)(const DsRunQuery *query, GCancellable *cancellable, GError **error);
  GDestroyNotify free_result;
  /* Both arguments last until the next call of this, or of clear(). */
  void (*show)(DsRunPanel *self, const DsRunQuery *query, gpointer result);
  /* These may be NULL. changed() is told of every change at once, even while hidden. */
  void (*clear)(DsRunPanel *self);
  void (*changed)(DsRunPanel *self, guint changes);
};

/* NULL until the panel has a selection. */
DsDashboard *ds_run_panel_get_dashboard(DsRunPanel *self);

/* Reads and shows again; the second also names the counter of later queries. */
void ds_run_panel_refresh(DsRunPanel *self);
void ds_run_panel_set_counter(DsRunPanel *self, const char *id);

/* Such as "Selected: 0:01.2 to 0:03.4". */
char *ds_run_query_describe_range(const DsRunQuery *query);

/* A plain label that starts at the left and ellipsizes. `classes` are separated by spaces. */
GtkWidget *ds_run_label_new(const char *text, const char *classes);

G_END_DECLS
