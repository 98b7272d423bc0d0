/* A bar for the cost of each event, in the order of the frame, above the passes and their costs. */
#pragma once

#include <gtk/gtk.h>

#include "model/profile/ds-profile.h"

G_BEGIN_DECLS

/* The signal "picked" (guint event) asks the owner to select that event. */
#define DS_TYPE_COST_CHART (ds_cost_chart_get_type())
G_DECLARE_FINAL_TYPE(DsCostChart, ds_cost_chart, DS, COST_CHART, GtkWidget)

/* `event` is marked. With `bucket`, its events (guint) stand out from the rest. Both pointers may
 * be NULL. */
void ds_cost_chart_show(DsCostChart *self, DsProfile *profile, guint event, GArray *bucket);

G_END_DECLS
