/* One constant across all the draws of the frame: a plot, and a list that selects a draw. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-selection.h"

G_BEGIN_DECLS

/* Emits "closed" when the user asks to go back. */
#define DS_TYPE_CONSTANT_TREND (ds_constant_trend_get_type())
G_DECLARE_FINAL_TYPE(DsConstantTrend, ds_constant_trend, DS, CONSTANT_TREND, GtkBox)

/* Reads the constant from the selected capture. NULL empties the view. */
void ds_constant_trend_show(DsConstantTrend *self, DsSelection *selection, const char *path);

/* Marks the selected event. */
void ds_constant_trend_follow(DsConstantTrend *self);

G_END_DECLS
