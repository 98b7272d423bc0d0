/* A bar for a fraction from 0 to 1, with a whisker for how far it may be off. */
#pragma once

#include <gtk/gtk.h>

#include "model/profile/ds-estimate.h"

G_BEGIN_DECLS

/* It takes its colour from the style's `color`. */
#define DS_TYPE_INTERVAL_BAR (ds_interval_bar_get_type())
G_DECLARE_FINAL_TYPE(DsIntervalBar, ds_interval_bar, DS, INTERVAL_BAR, GtkWidget)

void ds_interval_bar_set(DsIntervalBar *self, DsEstimate fraction);

G_END_DECLS
