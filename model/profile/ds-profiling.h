/* What a window knows of performance: the selected capture's profile, and the session's diagnoses.
 */
#pragma once

#include "model/ds-selection.h"
#include "model/profile/ds-diagnoser.h"
#include "model/profile/ds-profile.h"

G_BEGIN_DECLS

/* For the main thread only; no function waits.
 *
 *   "profile-changed" ()     another capture is selected, or more of its frames have been timed
 *   "diagnosis-changed" ()   one has begun, moved on or ended, or another session is open */
#define DS_TYPE_PROFILING (ds_profiling_get_type())
G_DECLARE_FINAL_TYPE(DsProfiling, ds_profiling, DS, PROFILING, GObject)

/* The selection owns it. */
DsProfiling *ds_profiling_get(DsSelection *selection);

/* NULL if the selected capture has none, or while it is being read. */
DsProfile *ds_profiling_get_profile(DsProfiling *self);
gboolean ds_profiling_is_loading(DsProfiling *self);
/* Why a profile that exists could not be read, or NULL. */
const GError *ds_profiling_get_profile_error(DsProfiling *self);

/* Captures the next frame, and has those after it timed. */
void ds_profiling_profile_frame(DsProfiling *self, DsTarget *target,
                                const DsCaptureRequest *request);
/* When captures are cancelled. */
void ds_profiling_cancel(DsProfiling *self, DsTarget *target);
/* Whether the first costs of that capture are still to come. */
gboolean ds_profiling_is_waiting(DsProfiling *self);

/* DsDiagnosis, oldest first; NULL while they are being read. */
GArray *ds_profiling_get_diagnoses(DsProfiling *self);
/* Why the last one failed, or they could not be read; or NULL. */
const GError *ds_profiling_get_diagnosis_error(DsProfiling *self);

void ds_profiling_diagnose(DsProfiling *self, DsTarget *target);
/* The one in progress, or NULL. */
DsDiagnoser *ds_profiling_get_diagnoser(DsProfiling *self);

G_END_DECLS
