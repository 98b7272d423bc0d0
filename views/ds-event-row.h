/* One row of the event list: an event, or the heading of a pass or a debug group. */
#pragma once

#include <gtk/gtk.h>

#include "model/profile/ds-profile.h"
#include "views/ds-event-outline.h"

G_BEGIN_DECLS

/* The width of the two columns of figures, which the list's header shares. */
#define DS_EVENT_ROW_FIGURE_WIDTH 50

/* The signal "toggled" says that a heading's arrow was clicked. */
#define DS_TYPE_EVENT_ROW (ds_event_row_get_type())
G_DECLARE_FINAL_TYPE(DsEventRow, ds_event_row, DS, EVENT_ROW, GtkWidget)

GtkWidget *ds_event_row_new(void);
/* `profile` may be NULL. */
void ds_event_row_set(DsEventRow *self, DsCapture *capture, DsProfile *profile,
                      const DsOutlineRow *row, gboolean bookmarked);

G_END_DECLS
