/* The session's notes, and where they are written. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_NOTES_PANEL (ds_notes_panel_get_type())
G_DECLARE_FINAL_TYPE(DsNotesPanel, ds_notes_panel, DS, NOTES_PANEL, DsPanel)

/* Moves the focus to where a new note is written. */
void ds_notes_panel_begin_note(DsNotesPanel *self);

G_END_DECLS
