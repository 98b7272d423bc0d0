/* The histogram of an image, with two handles for the values shown as black and as white. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-display.h"

G_BEGIN_DECLS

/* The signal "range-dragged" (black, white) asks the owner for another range. */
#define DS_TYPE_HISTOGRAM (ds_histogram_get_type())
G_DECLARE_FINAL_TYPE(DsHistogram, ds_histogram, DS, HISTOGRAM, GtkWidget)

/* NULL `statistics` empties it. */
void ds_histogram_set(DsHistogram *self, const DsImageStatistics *statistics, DsChannels channels,
                      double black, double white);

G_END_DECLS
