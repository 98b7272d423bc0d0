/* Names, in the status bar, whatever keeps the program from running as it normally would. */
#pragma once

#include <adwaita.h>

#include "model/conditions/ds-controls.h"

G_BEGIN_DECLS

#define DS_TYPE_CONDITIONS_BADGE (ds_conditions_badge_get_type())
G_DECLARE_FINAL_TYPE(DsConditionsBadge, ds_conditions_badge, DS, CONDITIONS_BADGE, GtkButton)

void ds_conditions_badge_set_controls(DsConditionsBadge *self, DsControls *controls);

G_END_DECLS
