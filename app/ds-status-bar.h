/* The foot of the window: the selected event, the run's figures, and the state of the target. */
#pragma once

#include <adwaita.h>

#include "model/ds-selection.h"
#include "model/ds-target.h"

G_BEGIN_DECLS

#define DS_TYPE_STATUS_BAR (ds_status_bar_get_type())
G_DECLARE_FINAL_TYPE(DsStatusBar, ds_status_bar, DS, STATUS_BAR, AdwBin)

/* Called once. */
void ds_status_bar_set_selection(DsStatusBar *self, DsSelection *selection);

/* Called again whenever the target's state changes. Takes NULL. */
void ds_status_bar_set_target(DsStatusBar *self, DsTarget *target, const char *machine);
void ds_status_bar_set_has_panels(DsStatusBar *self, gboolean has_panels);

G_END_DECLS
