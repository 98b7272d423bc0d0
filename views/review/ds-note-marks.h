/* The marks by which views show that something has a note. Each has a tooltip, and a click on it
 * visits the note. They appear only in widgets that are inside a DsPanel. */
#pragma once

#include "model/review/ds-review.h"
#include "views/ds-chart.h"

G_BEGIN_DECLS

#define DS_NOTE_MARK_SIZE 14
#define DS_NOTE_COLOR(alpha) ((GdkRGBA){0.96F, 0.76F, 0.07F, (alpha)})

/* NULL outside a panel. */
DsReview *ds_widget_get_review(gpointer widget);
/* Goes to the place of the note with this id, or says why it cannot. */
void ds_widget_visit_note(gpointer widget, const char *id);
/* The first words of a thread, for a tooltip. */
char *ds_note_summarize(const DsNote *thread);

/* Call the first at the start of each snapshot; it gives NULL if there can be no marks. The second
 * draws one, with its top left there. Clicks go through those at one spot in turn. */
DsReview *ds_note_marks_begin(GtkWidget *widget);
void ds_note_marks_add(GtkWidget *widget, GtkSnapshot *snapshot, const DsNote *thread, float x,
                       float y);

/* One mark for the notes on some events, which ends at `right`. Returns the width that it took. */
int ds_note_marks_paint_events(GtkWidget *widget, GtkSnapshot *snapshot, guint first, guint last,
                               int right, int y);
/* A mark for each event with notes, in a widget whose width stands for `n_events`. */
void ds_note_marks_paint_along(GtkWidget *widget, GtkSnapshot *snapshot, guint n_events, int y);
/* The ranges of time with notes. */
DsChartLayer *ds_note_layer_new(void);

G_END_DECLS
