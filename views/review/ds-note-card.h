/* One thread of notes, as a row of the Notes panel. Its buttons use that panel's actions. */
#pragma once

#include <gtk/gtk.h>

#include "model/review/ds-notes.h"

G_BEGIN_DECLS

GtkWidget *ds_note_card_new(const DsNotes *notes, const DsNote *thread);
const char *ds_note_card_get_id(gpointer card);

G_END_DECLS
