/* Says in the status bar that the running program is edited, and leads to the list of edits. */
#pragma once

#include "views/ds-panel.h"

G_BEGIN_DECLS

#define DS_TYPE_EDITS_BADGE (ds_edits_badge_get_type())
G_DECLARE_FINAL_TYPE(DsEditsBadge, ds_edits_badge, DS, EDITS_BADGE, GtkButton)

void ds_edits_badge_set_selection(DsEditsBadge *self, DsSelection *selection);

G_END_DECLS
