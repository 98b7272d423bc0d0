/* The launch dialog's rows for a fixed step, a weaker device and experiments from the start. */
#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

#define DS_TYPE_LAUNCH_CONDITIONS (ds_launch_conditions_get_type())
G_DECLARE_FINAL_TYPE(DsLaunchConditions, ds_launch_conditions, DS, LAUNCH_CONDITIONS, AdwBin)

/* Shows what was last launched with, and keeps what is applied from now on. */
void ds_launch_conditions_set_settings(DsLaunchConditions *self, GSettings *settings);

/* Adds the variables that carry the choices to the program, or says which is wrong. */
gboolean ds_launch_conditions_apply(DsLaunchConditions *self, GStrv *environment, GError **error);

G_END_DECLS
