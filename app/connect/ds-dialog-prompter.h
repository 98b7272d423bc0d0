/* A DsPrompter that puts each question in a dialog, while the thread that asked waits. */
#pragma once

#include <gtk/gtk.h>

#include "remote/host/machine/ds-prompter.h"

G_BEGIN_DECLS

#define DS_TYPE_DIALOG_PROMPTER (ds_dialog_prompter_get_type())
G_DECLARE_FINAL_TYPE(DsDialogPrompter, ds_dialog_prompter, DS, DIALOG_PROMPTER, GObject)

/* For any window with a password entry: GTK 4.8 uses one after freeing it, if it had the focus. */
void ds_drop_focus_on_close(GtkWindow *window);

G_END_DECLS
