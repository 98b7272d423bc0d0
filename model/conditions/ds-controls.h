/* A window's hold on its running program: the experiments and the clock, as asked and reported. */
#pragma once

#include "model/conditions/ds-conditions.h"
#include "model/ds-selection.h"

G_BEGIN_DECLS

/* For the main thread only. Emits "changed" when anything that a getter returns may differ. What
 * was just asked for reads as so, since the program answers only with its next frame. */
#define DS_TYPE_CONTROLS (ds_controls_get_type())
G_DECLARE_FINAL_TYPE(DsControls, ds_controls, DS, CONTROLS, GObject)

/* The one that belongs to a selection, and follows it and its dashboard's target. */
DsControls *ds_controls_get(DsSelection *selection);

/* Whether a program is there to be controlled. If not, the setters do nothing. */
gboolean ds_controls_is_live(DsControls *self);

/* Those of the running program; with none, those of the selected capture, or else the last that
 * the session has. They last until the next "changed". */
const DsConditions *ds_controls_get_conditions(DsControls *self);

/* The experiment's value, "" if it has none, or NULL if it is off. */
const char *ds_controls_get_experiment(DsControls *self, DsExperiment experiment);
void ds_controls_set_experiment(DsControls *self, DsExperiment experiment, const char *value);
void ds_controls_end_experiments(DsControls *self);

/* Switches the flat shader on or off for one of the GLSL versions in use, counted from 1. */
void ds_controls_toggle_flat_version(DsControls *self, guint index);

/* The value with which an experiment names the selected draw's program; NULL if none is selected.
 */
char *ds_controls_dup_selected_program(DsControls *self);

const DsTimeState *ds_controls_get_time(DsControls *self);
void ds_controls_set_speed(DsControls *self, double speed);
void ds_controls_set_paused(DsControls *self, gboolean paused);
void ds_controls_set_suspend(DsControls *self, gboolean suspend);

/* Pauses first. 0 is the length of one frame. */
void ds_controls_step(DsControls *self, double milliseconds);

/* Whether a paused program shows its frame only up to the selected event, wherever that moves. */
gboolean ds_controls_get_follow_selection(DsControls *self);
void ds_controls_set_follow_selection(DsControls *self, gboolean follow);

G_END_DECLS
