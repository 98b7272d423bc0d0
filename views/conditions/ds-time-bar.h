/* The header bar's pause, step and speed. Its buttons use the window's actions. */
#pragma once

#include <adwaita.h>

#include "model/conditions/ds-controls.h"

G_BEGIN_DECLS

#define DS_TYPE_TIME_BAR (ds_time_bar_get_type())
G_DECLARE_FINAL_TYPE(DsTimeBar, ds_time_bar, DS, TIME_BAR, GtkBox)

/* The speeds that the slider and its keys reach. */
#define DS_SLOWEST_SPEED (1.0 / 64)
#define DS_FASTEST_SPEED 8.0

void ds_time_bar_set_controls(DsTimeBar *self, DsControls *controls);

/* The interval that the user has chosen to step by, in milliseconds. */
double ds_time_bar_get_interval(DsTimeBar *self);

G_END_DECLS
