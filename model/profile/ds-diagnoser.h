/* One diagnosis of a live target, from asking for it to storing its verdict. */
#pragma once

#include "model/ds-recorder.h"
#include "model/ds-target.h"
#include "model/profile/ds-diagnosis.h"

G_BEGIN_DECLS

#define DS_DIAGNOSIS_SECONDS 24.0

/* For the main thread only.
 *
 *   "changed" ()             the experiments have begun, or another round is in
 *   "finished" (GError *)    once, with the verdict stored; or else why there is none */
#define DS_TYPE_DIAGNOSER (ds_diagnoser_get_type())
G_DECLARE_FINAL_TYPE(DsDiagnoser, ds_diagnoser, DS, DIAGNOSER, GObject)

/* Begins once the program has stopped loading, and not before `first_frame`. It ends when the
 * verdict is settled, or before a round that would take it past `seconds`, but never with too few
 * rounds for a verdict, unless the program draws no frame for a minute. `session` must be the
 * DsRecorder that the target writes to. Releasing it sooner stops the experiments, and stores
 * nothing. */
DsDiagnoser *ds_diagnoser_new(DsTarget *target, DsSession *session, guint64 first_frame,
                              double seconds);

/* What the rounds so far say; NULL until the experiments have begun. */
const DsDiagnosis *ds_diagnoser_get_diagnosis(DsDiagnoser *self);

/* Finishes with the rounds that are in, as it does by itself when the target ends. */
void ds_diagnoser_stop(DsDiagnoser *self);

G_END_DECLS
