/* Each round gives one figure for each gain and share, from blocks that ran within a second or so
 * of each other. Rounds are the independent samples. */
#include "model/profile/ds-diagnosis.h"

#include <math.h>

#define REAL_GAIN 0.1    /* anything less is not worth acting on */
#define LEAST_SHARE 0.25 /* of a bottleneck */
#define LEAST_LEAD 0.03  /* over every other stage */
#define CLOSE_LEAD 0.2   /* two stages that are known to be this close are balanced */
#define AWAKE_PART 0.25  /* own time that is awake for less than this is sleep */
#define SETTLED_ROUNDS 4

enum {
  GAINS = 0,
  SHARES = GAINS + DS_N_TRIALS,
  SLACK = SHARES + DS_N_SHARES,
  BASELINE,
  N_COLUMNS
};

typedef struct {
  double *cells; /* column by column */
  guint rounds;
} Table;

static double *
column(const Table *table, guint index)
{
  return table->cells + (gsize)index * table->rounds;
}

static DsEstimate
estimate(const Table *table, guint index, DsConfidence confidence)
{
  return ds_estimate_mean(column(table, index), table->rounds, confidence);
}

static double
gain_of(const DsRound *round, DsTrial trial)
{
  return 1 - round->times[trial][DS_TRIAL_FRAME] / round->times[trial][DS_TRIAL_BASELINE];
}

/* An experiment that loses time on the whole shows its own overhead, and saves nothing. Its noise
 * is kept, since cutting that off at zero would pass for a saving. */
static double
saving_of(const Table *table, guint at, const DsEstimate *gains, DsTrial trial)
{
  return column(table, GAINS + trial)[at] - MIN(gains[trial].value, 0);
}

/* The steps between experiments that take away more and more are the GPU's stages. What null draws
 * leave is divided by the clock, with a pause to keep caps and vsync from hiding in it. */
static void
fill_round(const Table *table, guint at, const DsRound *round, const DsEstimate *gains)
{
  const double *idle = round->times[DS_TRIAL_NULL_DRAWS], *paused = round->times[DS_TRIAL_DELAY];
  double frame = idle[DS_TRIAL_BASELINE];
  double slack = idle[DS_TRIAL_FRAME] - paused[DS_TRIAL_FRAME];
  double asleep = paused[DS_TRIAL_AWAKE] < AWAKE_PART * paused[DS_TRIAL_OWN]
                      ? paused[DS_TRIAL_OWN] - paused[DS_TRIAL_AWAKE]
                      : 0;
  double textures = saving_of(table, at, gains, DS_TRIAL_TEXTURES);
  double shading = saving_of(table, at, gains, DS_TRIAL_FLAT_SHADER);
  double pixels = saving_of(table, at, gains, DS_TRIAL_SCISSOR);
  double gpu = saving_of(table, at, gains, DS_TRIAL_CALLS_ONLY);
  double draws = saving_of(table, at, gains, DS_TRIAL_NULL_DRAWS);
  const double shares[DS_N_SHARES] = {
      [DS_BOTTLENECK_CPU] = (paused[DS_TRIAL_OWN] - asleep) / frame,
      [DS_BOTTLENECK_DRIVER] = draws - gpu + paused[DS_TRIAL_CALLS] / frame,
      [DS_BOTTLENECK_VERTEX] = gpu - pixels,
      [DS_BOTTLENECK_FRAGMENT] = shading - textures,
      [DS_BOTTLENECK_TEXTURE] = textures,
      [DS_BOTTLENECK_FRAMEBUFFER] = pixels - shading + paused[DS_TRIAL_GPU_WAIT] / frame,
      [DS_BOTTLENECK_PRESENT] = (slack + asleep + paused[DS_TRIAL_PRESENT]) / frame,
  };

  for (guint i = 0; i < DS_N_SHARES; i++)
    column(table, SHARES + i)[at] = shares[i];
  column(table, SLACK)[at] = slack / frame;
  column(table, BASELINE)[at] = 0;
  for (guint i = 0; i < DS_N_TRIALS; i++)
    column(table, BASELINE)[at] += round->times[i][DS_TRIAL_BASELINE] / DS_N_TRIALS;
}

static DsEstimate
estimate_lead(const Table *table, DsBottleneck leader, DsBottleneck other, DsConfidence confidence)
{
  g_autofree double *leads = g_new(double, table->rounds);

  for (guint i = 0; i < table->rounds; i++)
    leads[i] = column(table, SHARES + leader)[i] - column(table, SHARES + other)[i];
  return ds_estimate_mean(leads, table->rounds, confidence);
}

static gboolean
is_on_gpu(DsBottleneck stage)
{
  return stage >= DS_BOTTLENECK_VERTEX && stage <= DS_BOTTLENECK_FRAMEBUFFER;
}

static DsBottleneck
find_largest(const DsDiagnosis *self, gboolean gpu_only, DsBottleneck except)
{
  DsBottleneck largest = DS_BOTTLENECK_UNCLEAR;

  for (DsBottleneck stage = 0; stage < DS_N_SHARES; stage++)
    if (stage != except && (!gpu_only || is_on_gpu(stage)) &&
        (largest == DS_BOTTLENECK_UNCLEAR ||
         self->shares[stage].value > self->shares[largest].value))
      largest = stage;
  return largest;
}

/* Work that a trial failed to remove counts for the stage that the next trial removes. */
static gboolean
may_be_inflated(const DsDiagnosis *self, DsBottleneck stage)
{
  static const DsTrial before[DS_N_SHARES] = {
      [DS_BOTTLENECK_FRAGMENT] = DS_TRIAL_TEXTURES,
      [DS_BOTTLENECK_FRAMEBUFFER] = DS_TRIAL_FLAT_SHADER,
      [DS_BOTTLENECK_VERTEX] = DS_TRIAL_SCISSOR,
      [DS_BOTTLENECK_DRIVER] = DS_TRIAL_CALLS_ONLY,
  };
  return stage >= DS_BOTTLENECK_DRIVER && stage <= DS_BOTTLENECK_FRAMEBUFFER &&
         stage != DS_BOTTLENECK_TEXTURE && self->shortfalls[before[stage]];
}

static DsGrounds
judge_shares(DsDiagnosis *self, const Table *table, gboolean software, DsConfidence confidence)
{
  /* A GPU runs beside the program, so relieving it gains nothing unless it is the slower of them.
   * It then gains only until the program is, which may be a small share of the frame. */
  gboolean gpu_only =
      !software && estimate(table, GAINS + DS_TRIAL_CALLS_ONLY, confidence).low > REAL_GAIN;
  gboolean leads = TRUE;

  self->leader = find_largest(self, gpu_only, DS_BOTTLENECK_UNCLEAR);
  self->runner_up = find_largest(self, gpu_only, self->leader);
  for (DsBottleneck other = 0; other < DS_N_SHARES; other++) {
    if (other == self->leader || (gpu_only && !is_on_gpu(other)))
      continue;
    DsEstimate lead = estimate_lead(table, self->leader, other, confidence);
    leads &= lead.low > LEAST_LEAD;
  }
  if (leads && self->shares[self->leader].value >= (gpu_only ? REAL_GAIN : LEAST_SHARE))
    return may_be_inflated(self, self->leader) ? DS_GROUNDS_SHORTFALL : DS_GROUNDS_LARGEST_SHARE;
  return estimate_lead(table, self->leader, self->runner_up, confidence).high < CLOSE_LEAD
             ? DS_GROUNDS_BALANCED
             : DS_GROUNDS_NOISE;
}

static DsGrounds
judge(DsDiagnosis *self, const Table *table, gboolean software, DsConfidence confidence)
{
  DsGrounds by_shares = judge_shares(self, table, software, confidence);
  DsEstimate idle = estimate(table, GAINS + DS_TRIAL_NULL_DRAWS, confidence);

  if (self->rounds < DS_DIAGNOSIS_MIN_ROUNDS)
    return DS_GROUNDS_TOO_FEW_ROUNDS;
  /* While either holds, making any stage faster gains nothing, whatever its share. */
  if (estimate(table, GAINS + DS_TRIAL_NO_VSYNC, confidence).low > REAL_GAIN &&
      estimate(table, SHARES + DS_BOTTLENECK_PRESENT, confidence).low > 0)
    return DS_GROUNDS_VSYNC;
  if (idle.low > -REAL_GAIN && idle.high < REAL_GAIN &&
      estimate(table, SLACK, confidence).low > REAL_GAIN)
    return DS_GROUNDS_FRAME_CAP;
  return by_shares;
}

static double
typical_time(const DsRound *rounds, guint n_rounds, DsTrial trial, DsTrialTime time)
{
  g_autofree double *samples = g_new(double, n_rounds);

  for (guint i = 0; i < n_rounds; i++)
    samples[i] = rounds[i].times[trial][time];
  return ds_estimate_mean(samples, n_rounds, DS_CONFIDENCE_95).value;
}

DsDiagnosis
ds_diagnose(const DsRound *rounds, guint n_rounds, gboolean software)
{
  g_autofree double *cells = g_new(double, (gsize)N_COLUMNS *n_rounds + 1);
  Table table = {cells, n_rounds};
  DsDiagnosis self = {.rounds = n_rounds};

  for (guint i = 0; i < DS_N_TRIALS; i++) {
    for (guint j = 0; j < n_rounds; j++)
      column(&table, GAINS + i)[j] = gain_of(&rounds[j], i);
    self.gains[i] = estimate(&table, GAINS + i, DS_CONFIDENCE_95);
    self.baseline_ms[i] = typical_time(rounds, n_rounds, i, DS_TRIAL_BASELINE);
    self.trial_ms[i] = typical_time(rounds, n_rounds, i, DS_TRIAL_FRAME);
    for (guint j = 0; j < n_rounds && !self.shortfalls[i]; j++)
      self.shortfalls[i] = rounds[j].shortfalls[i];
  }
  for (guint i = 0; i < n_rounds; i++)
    fill_round(&table, i, &rounds[i], self.gains);
  for (guint i = 0; i < DS_N_SHARES; i++)
    self.shares[i] = estimate(&table, SHARES + i, DS_CONFIDENCE_95);
  self.slack = estimate(&table, SLACK, DS_CONFIDENCE_95);
  self.frame_ms = estimate(&table, BASELINE, DS_CONFIDENCE_95);

  /* Looking after every round gives chance many tries, so stopping early takes more confidence. */
  DsGrounds strict = judge(&self, &table, software, DS_CONFIDENCE_99);
  self.grounds = judge(&self, &table, software, DS_CONFIDENCE_95);
  self.is_settled =
      strict == self.grounds && n_rounds >= SETTLED_ROUNDS && strict < DS_GROUNDS_TOO_FEW_ROUNDS;
  self.bottleneck = self.grounds == DS_GROUNDS_LARGEST_SHARE   ? self.leader
                    : self.grounds < DS_GROUNDS_TOO_FEW_ROUNDS ? DS_BOTTLENECK_PRESENT
                                                               : DS_BOTTLENECK_UNCLEAR;
  for (DsEstimate *share = self.shares; share < self.shares + DS_N_SHARES; share++)
    if (share->count > 1)
      *share = (DsEstimate){CLAMP(share->value, 0, 1), CLAMP(share->low, 0, 1),
                            CLAMP(share->high, 0, 1), share->count};
  return self;
}
