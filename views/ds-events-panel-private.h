/* What the parts of the event list share. */
#pragma once

#include "model/ds-event-query.h"
#include "model/ds-worker.h"
#include "model/profile/ds-profiling.h"
#include "views/ds-event-outline.h"
#include "views/ds-events-panel.h"
#include "views/ds-row-model.h"

G_BEGIN_DECLS

struct _DsEventsPanel {
  DsPanel parent_instance;

  GtkEditable *search;
  GtkWidget *header;
  GtkListView *list;
  GtkLabel *status, *place;

  DsProfiling *profiling;
  DsWorker *worker;
  DsRowModel *model;
  GtkSingleSelection *chosen;
  DsEventSort sort;
  gboolean descending, only_bookmarks;

  DsCapture *capture;
  GArray *events; /* that the query gave; NULL until it has */
  gboolean nested;
  GHashTable *collapsed;
  GArray *rows;
  guint n_bookmarks;
  gboolean updating;
};

/* NULL past the last row. */
const DsOutlineRow *ds_events_panel_get_row(DsEventsPanel *self, guint position);
void ds_events_panel_rebuild_rows(DsEventsPanel *self);
void ds_events_panel_toggle_heading(DsEventsPanel *self, guint position);

/* Marks a row, or none for -1, and scrolls to it. The selected event stays. */
void ds_events_panel_select_row(DsEventsPanel *self, int position);
void ds_events_panel_follow_selection(DsEventsPanel *self);
/* Does nothing unless the focus is in the list. */
void ds_events_panel_focus_selected(DsEventsPanel *self);

/* ds-events-panel-actions.c. The class must have its template. */
void ds_events_panel_install_actions(GtkWidgetClass *widget_class);

G_END_DECLS
