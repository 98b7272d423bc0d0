/* Asks how to override a constant, or the blend, depth and cull state, of the selected draw. */
#pragma once

#include <adwaita.h>

#include "model/edits/ds-editor.h"

G_BEGIN_DECLS

#define DS_TYPE_OVERRIDE_DIALOG (ds_override_dialog_get_type())
G_DECLARE_FINAL_TYPE(DsOverrideDialog, ds_override_dialog, DS, OVERRIDE_DIALOG, AdwWindow)

/* `kind` is DS_EDIT_CONSTANT, with the path of the one to start at, or DS_EDIT_STATE. */
void ds_override_dialog_present(GtkWindow *parent, DsSelection *selection, DsEditKind kind,
                                const char *path);

G_END_DECLS
