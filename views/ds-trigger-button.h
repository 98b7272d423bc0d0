/* The button whose popover lists, adds and removes a live target's triggers. */
#pragma once

#include <adwaita.h>

#include "model/ds-dashboard.h"

G_BEGIN_DECLS

#define DS_TYPE_TRIGGER_BUTTON (ds_trigger_button_get_type())
G_DECLARE_FINAL_TYPE(DsTriggerButton, ds_trigger_button, DS, TRIGGER_BUTTON, AdwBin)

/* It is hidden while the dashboard, which must outlive it, has no target. */
void ds_trigger_button_show(DsTriggerButton *self, DsDashboard *dashboard);

G_END_DECLS
