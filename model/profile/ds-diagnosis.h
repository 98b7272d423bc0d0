/* What the rounds of a diagnosis say about the bottleneck. docs/profiling.md has the method. */
#pragma once

#include "model/codec/ds-trial.h"
#include "model/ds-json.h"
#include "model/ds-session.h"
#include "model/profile/ds-estimate.h"

G_BEGIN_DECLS

#define DS_DIAGNOSIS_MIN_ROUNDS 3

typedef enum {
  DS_BOTTLENECK_CPU,
  DS_BOTTLENECK_DRIVER,
  DS_BOTTLENECK_VERTEX,
  DS_BOTTLENECK_FRAGMENT,
  DS_BOTTLENECK_TEXTURE,
  DS_BOTTLENECK_FRAMEBUFFER,
  DS_BOTTLENECK_PRESENT,
  DS_BOTTLENECK_UNCLEAR,
} DsBottleneck;

/* Every bottleneck before the last is a stage that takes a share of the frame. */
#define DS_N_SHARES DS_BOTTLENECK_UNCLEAR

/* The argument that led to the verdict. */
typedef enum {
  DS_GROUNDS_LARGEST_SHARE,
  DS_GROUNDS_VSYNC,
  DS_GROUNDS_FRAME_CAP,
  DS_GROUNDS_TOO_FEW_ROUNDS, /* from here on the verdict is unclear */
  DS_GROUNDS_BALANCED,
  DS_GROUNDS_NOISE,
  DS_GROUNDS_SHORTFALL, /* a stage leads, but may hold the time of one that could not be removed */
} DsGrounds;

typedef struct {
  double times[DS_N_TRIALS][DS_N_TRIAL_TIMES]; /* NaN where a time is missing */
  const char *shortfalls[DS_N_TRIALS]; /* why a trial could not do all it should; interned */
} DsRound;

/* Gains and shares are fractions of the unchanged frame time, with 95 % intervals. */
typedef struct {
  DsBottleneck bottleneck;
  DsGrounds grounds;
  gboolean is_settled; /* more rounds are not expected to change it */
  DsBottleneck leader, runner_up;
  guint rounds;
  DsEstimate frame_ms;
  DsEstimate gains[DS_N_TRIALS];
  double baseline_ms[DS_N_TRIALS], trial_ms[DS_N_TRIALS];
  const char *shortfalls[DS_N_TRIALS];
  DsEstimate shares[DS_N_SHARES];
  DsEstimate slack; /* how much more a frame could do, with null draws, and take no longer */

  /* Of one that was read from a session: */
  guint run;
  guint64 first_frame, last_frame;
  double seconds;
} DsDiagnosis;

/* `software` says that the renderer works in turn with the program, and not beside it. */
DsDiagnosis ds_diagnose(const DsRound *rounds, guint n_rounds, gboolean software);

/* ds-diagnosis-store.c. Reading blocks. */

/* The rounds that have arrived for the diagnosis `id`, from the process that has sent most.
 * `diagnosis->run` is 0 if none has begun. */
gboolean ds_diagnosis_read_rounds(DsSession *session, gint64 id, DsDiagnosis *diagnosis,
                                  GError **error);
/* The report that stores a verdict. */
GBytes *ds_diagnosis_to_report(const DsDiagnosis *self, gint64 id);
/* Every DsDiagnosis that is stored, oldest first. */
GArray *ds_diagnosis_read_all(DsSession *session, GError **error);

/* ds-diagnosis-text.c. All text is translated, but for the names. */

const char *ds_bottleneck_get_name(DsBottleneck bottleneck);  /* "cpu"… */
const char *ds_bottleneck_get_label(DsBottleneck bottleneck); /* one word */
const char *ds_bottleneck_get_title(DsBottleneck bottleneck);
const char *ds_trial_get_title(DsTrial trial);
const char *ds_trial_get_description(DsTrial trial);
/* Whether its gain means something by itself, and so is shown. */
gboolean ds_trial_is_evidence(DsTrial trial);

/* Such as "41 %", and "38 to 44 %". A dash for what is unknown. */
char *ds_format_percent(double fraction);
char *ds_format_percent_range(const DsEstimate *estimate);

/* Sentences. */
GStrv ds_diagnosis_get_reasoning(const DsDiagnosis *self);
GStrv ds_diagnosis_get_advice(const DsDiagnosis *self);

/* Adds its members to the open object. */
void ds_diagnosis_to_json(const DsDiagnosis *self, JsonBuilder *json);

G_END_DECLS
