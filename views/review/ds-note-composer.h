/* Where a note, a reply or an edit is written. Its text stays until it has been saved. */
#pragma once

#include <gtk/gtk.h>

#include "model/review/ds-review.h"

G_BEGIN_DECLS

#define DS_TYPE_NOTE_COMPOSER (ds_note_composer_get_type())
G_DECLARE_FINAL_TYPE(DsNoteComposer, ds_note_composer, DS, NOTE_COMPOSER, GtkBox)

/* Called once. */
void ds_note_composer_set_review(DsNoteComposer *self, DsReview *review);

/* Each takes the focus. A new note that was begun is set aside during an edit. */
void ds_note_composer_begin_note(DsNoteComposer *self);
void ds_note_composer_begin_reply(DsNoteComposer *self, const DsNote *note);
void ds_note_composer_begin_edit(DsNoteComposer *self, const DsNote *note);

/* Takes and saves a record that has no text, and shows a failure as it does for its own. */
void ds_note_composer_save(DsNoteComposer *self, DsNoteRecord *record);

G_END_DECLS
