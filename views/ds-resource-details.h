/* The selected resource, and the events that use it. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-selection.h"

G_BEGIN_DECLS

#define DS_TYPE_RESOURCE_DETAILS (ds_resource_details_get_type())
G_DECLARE_FINAL_TYPE(DsResourceDetails, ds_resource_details, DS, RESOURCE_DETAILS, GtkBox)

/* Shows the selection's resource, with its event marked among the uses. Hidden without one. */
void ds_resource_details_follow(DsResourceDetails *self, DsSelection *selection);

G_END_DECLS
