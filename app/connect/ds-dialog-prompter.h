/* A DsPrompter that puts each question in a dialog, while the thread that asked waits. */
#pragma once

#include "remote/host/machine/ds-prompter.h"

G_BEGIN_DECLS

#define DS_TYPE_DIALOG_PROMPTER (ds_dialog_prompter_get_type())
G_DECLARE_FINAL_TYPE(DsDialogPrompter, ds_dialog_prompter, DS, DIALOG_PROMPTER, GObject)

G_END_DECLS
