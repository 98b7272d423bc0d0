/* A diagnosis in a session: the agent's rounds, and the host's report of what it concluded. */
#include "model/profile/ds-diagnosis.h"

#include <math.h>

static const char *const grounds_names[] = {"largest-share", "vsync", "frame-cap", "too-few-rounds",
                                            "balanced",      "noise", "shortfall"};

static DsRound
parse_round(DsValue *record)
{
  DsRound round;

  for (guint trial = 0; trial < DS_N_TRIALS; trial++) {
    DsValue *times = ds_value_lookup(record, ds_trial_names[trial]);
    round.shortfalls[trial] = g_intern_string(ds_value_get_string(times, "shortfall"));
    for (guint time = 0; time < DS_N_TRIAL_TIMES; time++) {
      double value = ds_value_get_double(times, ds_trial_time_names[time], NAN);
      round.times[trial][time] = value >= 0 ? value : NAN;
    }
  }
  return round;
}

static gboolean
belongs(const DsReport *report, gint64 id, guint run)
{
  return ds_value_get_int(report->record, "diagnosis", 0) == id && (!run || report->run == run);
}

static guint
find_busiest_run(GPtrArray *reports, gint64 id)
{
  gint64 most = -1;
  guint run = 0;

  for (guint i = 0; i < reports->len; i++) {
    const DsReport *report = reports->pdata[i];
    gint64 round = ds_value_get_int(report->record, "round", 0);
    if (belongs(report, id, 0) && round > most) {
      most = round;
      run = report->run;
    }
  }
  return run;
}

/* Round 0 only marks the beginning. */
static DsDiagnosis
diagnose_reports(GPtrArray *reports, gint64 id, guint run, gint64 limit)
{
  g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(DsRound));
  const DsReport *first = NULL, *last = NULL;

  for (guint i = 0; i < reports->len && rounds->len < limit; i++) {
    const DsReport *report = reports->pdata[i];
    if (!belongs(report, id, run))
      continue;
    first = first ? first : report;
    last = report;
    if (ds_value_get_int(report->record, "round", 0) > 0) {
      DsRound round = parse_round(report->record);
      g_array_append_val(rounds, round);
    }
  }

  DsDiagnosis self = ds_diagnose((const DsRound *)rounds->data, rounds->len,
                                 last && ds_value_get_boolean(last->record, "software", FALSE));
  self.run = run;
  if (last) {
    self.first_frame = first->frame;
    self.last_frame = last->frame;
    self.seconds = last->time - first->time;
  }
  return self;
}

gboolean
ds_diagnosis_read_rounds(DsSession *session, gint64 id, DsDiagnosis *diagnosis, GError **error)
{
  g_autoptr(GPtrArray) reports = ds_session_read_reports(session, 0, "trials", 0, error);

  if (reports)
    *diagnosis = diagnose_reports(reports, id, find_busiest_run(reports, id), G_MAXINT);
  return reports != NULL;
}

GBytes *
ds_diagnosis_to_report(const DsDiagnosis *self, gint64 id)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, "diagnosis");

  ds_tree_int(&out, "diagnosis", id);
  ds_tree_string(&out, "bottleneck", ds_bottleneck_get_name(self->bottleneck));
  ds_tree_string(&out, "grounds", grounds_names[self->grounds]);
  ds_tree_int(&out, "rounds", self->rounds);
  if (self->rounds)
    ds_tree_double(&out, "frame_ms", self->frame_ms.value);
  return ds_topic_end(&out, mark);
}

/* The figures follow from the rounds, but the verdict stays the one that was given at the time. */
static void
restore_verdict(DsDiagnosis *self, DsValue *record)
{
  for (DsBottleneck i = 0; i <= DS_BOTTLENECK_UNCLEAR; i++)
    if (ds_value_has_string(record, "bottleneck", ds_bottleneck_get_name(i)))
      self->bottleneck = i;
  for (DsGrounds i = 0; i < G_N_ELEMENTS(grounds_names); i++)
    if (ds_value_has_string(record, "grounds", grounds_names[i]))
      self->grounds = i;
}

GArray *
ds_diagnosis_read_all(DsSession *session, GError **error)
{
  g_autoptr(GPtrArray) verdicts = ds_session_read_reports(session, 0, "diagnosis", 0, error);
  g_autoptr(GPtrArray) rounds =
      verdicts ? ds_session_read_reports(session, 0, "trials", 0, error) : NULL;

  if (!rounds)
    return NULL;

  GArray *all = g_array_new(FALSE, FALSE, sizeof(DsDiagnosis));
  for (guint i = 0; i < verdicts->len; i++) {
    const DsReport *verdict = verdicts->pdata[i];
    DsDiagnosis diagnosis =
        diagnose_reports(rounds, ds_value_get_int(verdict->record, "diagnosis", 0), verdict->run,
                         ds_value_get_int(verdict->record, "rounds", 0));
    restore_verdict(&diagnosis, verdict->record);
    g_array_append_val(all, diagnosis);
  }
  return all;
}
