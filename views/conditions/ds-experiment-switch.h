/* One experiment in the panel: its switch, its value, and what the agent has to say of it. */
#pragma once

#include <adwaita.h>

#include "model/conditions/ds-controls.h"

G_BEGIN_DECLS

#define DS_TYPE_EXPERIMENT_SWITCH (ds_experiment_switch_get_type())
G_DECLARE_FINAL_TYPE(DsExperimentSwitch, ds_experiment_switch, DS, EXPERIMENT_SWITCH, GtkBox)

GtkWidget *ds_experiment_switch_new(DsControls *controls, DsExperiment experiment);

/* Shows what the controls now say. */
void ds_experiment_switch_sync(DsExperimentSwitch *self);

G_END_DECLS
