/* The statistics and the verdict of a diagnosis, on simulated programs with seeded noise. */
#include <math.h>

#include "model/profile/ds-diagnosis.h"

#define MAX_ROUNDS 12
#define SEEDS 200

/* Milliseconds a frame. */
typedef struct {
  double stages[DS_N_SHARES]; /* that of `present` is a sleep of fixed length */
  double cap, vsync;          /* the shortest frame that each allows */
  gboolean pipelined;         /* the GPU runs beside the program */
  double noise;               /* the deviation of a block's time, as a fraction */
  double hiccups;             /* the chance that a block takes three times as long */
} Program;

static double
draw_normal(GRand *rand)
{
  return sqrt(-2 * log(1 - g_rand_double(rand))) * cos(2 * G_PI * g_rand_double(rand));
}

/* DS_N_TRIALS is the unchanged program. */
static void
run_block(const Program *program, DsTrial trial, double pause, GRand *rand, double *times)
{
  static const DsBottleneck ladder[] = {DS_BOTTLENECK_TEXTURE, DS_BOTTLENECK_FRAGMENT,
                                        DS_BOTTLENECK_FRAMEBUFFER, DS_BOTTLENECK_VERTEX};
  double slowness =
      exp(program->noise * draw_normal(rand)) * (g_rand_double(rand) < program->hiccups ? 3 : 1);
  gboolean draws = trial != DS_TRIAL_NULL_DRAWS && trial != DS_TRIAL_DELAY;
  double gpu = 0;

  for (guint step = 0; step < G_N_ELEMENTS(ladder); step++)
    gpu += trial < step || trial > DS_TRIAL_DELAY ? program->stages[ladder[step]] * slowness : 0;
  times[DS_TRIAL_AWAKE] = program->stages[DS_BOTTLENECK_CPU] * slowness;
  times[DS_TRIAL_OWN] = times[DS_TRIAL_AWAKE] + program->stages[DS_BOTTLENECK_PRESENT];
  times[DS_TRIAL_CALLS] = program->stages[DS_BOTTLENECK_DRIVER] * slowness * (draws ? 1 : 0.2);

  double host = times[DS_TRIAL_OWN] + times[DS_TRIAL_CALLS];
  times[DS_TRIAL_GPU_WAIT] = program->pipelined ? MAX(gpu - host, 0) : gpu;

  double busy = host + times[DS_TRIAL_GPU_WAIT] + pause;
  times[DS_TRIAL_OWN] += MAX(program->cap - busy, 0);
  busy = MAX(busy, program->cap);
  times[DS_TRIAL_PRESENT] = trial == DS_TRIAL_NO_VSYNC ? 0 : MAX(program->vsync - busy, 0);
  times[DS_TRIAL_FRAME] = busy + times[DS_TRIAL_PRESENT] - pause;
}

static DsRound
run_round(const Program *program, GRand *rand)
{
  double before[DS_N_TRIAL_TIMES], after[DS_N_TRIAL_TIMES];
  DsRound round = {0};

  run_block(program, DS_N_TRIALS, 0, rand, after);
  for (DsTrial trial = 0; trial < DS_N_TRIALS; trial += 2) {
    double *first = round.times[trial], *second = round.times[trial + 1];
    before[DS_TRIAL_FRAME] = after[DS_TRIAL_FRAME];
    run_block(program, trial, 0, rand, first);
    run_block(program, trial + 1, trial + 1 == DS_TRIAL_DELAY ? first[DS_TRIAL_FRAME] : 0, rand,
              second);
    run_block(program, DS_N_TRIALS, 0, rand, after);
    first[DS_TRIAL_BASELINE] = second[DS_TRIAL_BASELINE] =
        sqrt(before[DS_TRIAL_FRAME] * after[DS_TRIAL_FRAME]);
  }
  return round;
}

/* Stops as a live diagnosis does. */
static DsDiagnosis
diagnose(const Program *program, guint seed)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
  DsRound rounds[MAX_ROUNDS];
  DsDiagnosis diagnosis = {0};

  for (guint count = 0; count < MAX_ROUNDS && !diagnosis.is_settled; count++) {
    rounds[count] = run_round(program, rand);
    diagnosis = ds_diagnose(rounds, count + 1, !program->pipelined);
  }
  return diagnosis;
}

static guint
count_verdicts(const Program *program, DsBottleneck bottleneck)
{
  guint count = 0;

  for (guint seed = 1; seed <= SEEDS; seed++)
    count += diagnose(program, seed).bottleneck == bottleneck;
  return count;
}

static Program
plant(DsBottleneck bottleneck, double noise)
{
  Program program = {{2, 2, 4, 5, 2, 3, 0}, .noise = noise};

  program.stages[bottleneck] += 60;
  return program;
}

static void
test_interval_matches_the_textbook(void)
{
  DsEstimate three = ds_estimate_mean((double[]){1, NAN, 2, 6}, 4, DS_CONFIDENCE_95);
  DsEstimate five = ds_estimate_mean((double[]){900, 2, 3, 4, -50}, 5, DS_CONFIDENCE_95);
  DsEstimate quartiles = ds_estimate_quartiles((double[]){9, 1, 3, 2}, 4);

  g_assert_cmpuint(three.count, ==, 3);
  g_assert_cmpfloat_with_epsilon(three.high, 3 + 4.303 * sqrt(7.0 / 3), 1e-9);
  g_assert_cmpfloat_with_epsilon(five.value, 3, 1e-9);
  g_assert_cmpfloat_with_epsilon(five.low, 3 - 4.303 * sqrt(4.0 / 6), 1e-9);
  g_assert_true(isinf(ds_estimate_mean((double[]){1}, 1, DS_CONFIDENCE_95).high));
  g_assert_true(isnan(ds_estimate_mean(NULL, 0, DS_CONFIDENCE_95).value));
  g_assert_cmpfloat(quartiles.value, ==, 2.5);
  g_assert_cmpfloat(quartiles.low, ==, 1.75);
  g_assert_cmpfloat(quartiles.high, ==, 4.5);
}

static void
test_intervals_hold_the_truth_as_often_as_they_say(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(7);
  double samples[20];

  for (guint count = 3; count <= G_N_ELEMENTS(samples); count++) {
    guint held = 0;
    for (guint attempt = 0; attempt < 2000; attempt++) {
      for (guint i = 0; i < count; i++)
        samples[i] = draw_normal(rand);
      DsEstimate estimate = ds_estimate_mean(samples, count, DS_CONFIDENCE_95);
      held += estimate.low < 0 && estimate.high > 0;
    }
    g_assert_cmpfloat_with_epsilon(held / 2000.0, 0.95, 0.025);
  }
}

static void
test_names_each_bottleneck_and_stops_early_when_quiet(void)
{
  for (DsBottleneck planted = 0; planted < DS_N_SHARES; planted++) {
    Program program = plant(planted, 0.02);
    DsDiagnosis diagnosis = diagnose(&program, 1);
    g_auto(GStrv) reasoning = ds_diagnosis_get_reasoning(&diagnosis);
    g_auto(GStrv) advice = ds_diagnosis_get_advice(&diagnosis);

    g_assert_cmpuint(count_verdicts(&program, planted), ==, SEEDS);
    g_assert_cmpuint(diagnosis.rounds, ==, 4);
    g_assert_cmpfloat_with_epsilon(diagnosis.frame_ms.value, 78, 2);
    g_assert_cmpfloat_with_epsilon(diagnosis.shares[planted].value, program.stages[planted] / 78,
                                   0.05);
    g_assert_nonnull(reasoning[0]);
    g_assert_nonnull(advice[0]);
  }
}

static void
test_noise_gives_unclear_and_never_a_wrong_name(void)
{
  for (DsBottleneck planted = 0; planted < DS_N_SHARES; planted++) {
    Program program = plant(planted, 0.15);

    program.hiccups = 0.03;
    g_assert_cmpuint(count_verdicts(&program, planted), >=, SEEDS * 9 / 10);
    program.noise = 0.7;
    g_assert_cmpuint(count_verdicts(&program, planted) +
                         count_verdicts(&program, DS_BOTTLENECK_UNCLEAR),
                     >=, SEEDS * 99 / 100);
  }
}

static void
test_equal_stages_are_unclear(void)
{
  Program program = {{2, 2, 30, 30, 2, 2, 0}, .noise = 0.01};

  g_assert_cmpuint(count_verdicts(&program, DS_BOTTLENECK_UNCLEAR), ==, SEEDS);
  g_assert_cmpint(diagnose(&program, 1).grounds, ==, DS_GROUNDS_BALANCED);
  program.noise = 0.15;
  g_assert_cmpuint(count_verdicts(&program, DS_BOTTLENECK_UNCLEAR), >=, SEEDS * 9 / 10);
}

static void
test_a_limit_comes_before_the_work_that_fills_most_of_it(void)
{
  Program capped = {{11, 1, 1, 1, 0, 0, 0}, .cap = 16.7, .noise = 0.02};
  Program synced = {{1, 1, 1, 10, 0, 0, 0}, .vsync = 16.7, .noise = 0.02};
  Program beyond = plant(DS_BOTTLENECK_FRAGMENT, 0.05);

  g_assert_cmpuint(count_verdicts(&capped, DS_BOTTLENECK_PRESENT), ==, SEEDS);
  g_assert_cmpint(diagnose(&capped, 1).grounds, ==, DS_GROUNDS_FRAME_CAP);
  g_assert_cmpuint(count_verdicts(&synced, DS_BOTTLENECK_PRESENT), ==, SEEDS);
  g_assert_cmpint(diagnose(&synced, 1).grounds, ==, DS_GROUNDS_VSYNC);
  beyond.cap = 16.7;
  g_assert_cmpuint(count_verdicts(&beyond, DS_BOTTLENECK_FRAGMENT), ==, SEEDS);
}

static void
test_of_a_program_and_its_gpu_the_slower_is_named(void)
{
  Program program = {{14, 1, 1, 17, 1, 1, 0}, .pipelined = TRUE, .noise = 0.01};

  g_assert_cmpuint(count_verdicts(&program, DS_BOTTLENECK_FRAGMENT), ==, SEEDS);
  program.stages[DS_BOTTLENECK_CPU] = 24;
  g_assert_cmpuint(count_verdicts(&program, DS_BOTTLENECK_CPU), ==, SEEDS);
}

static void
test_too_little_or_broken_evidence_is_unclear(void)
{
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  Program program = plant(DS_BOTTLENECK_FRAMEBUFFER, 0);
  DsRound rounds[4];

  for (guint i = 0; i < G_N_ELEMENTS(rounds); i++)
    rounds[i] = run_round(&program, rand);
  for (guint count = 0; count < DS_DIAGNOSIS_MIN_ROUNDS; count++)
    g_assert_cmpint(ds_diagnose(rounds, count, TRUE).grounds, ==, DS_GROUNDS_TOO_FEW_ROUNDS);
  g_assert_cmpint(ds_diagnose(rounds, 4, TRUE).bottleneck, ==, DS_BOTTLENECK_FRAMEBUFFER);

  rounds[1].shortfalls[DS_TRIAL_TEXTURES] = "Some textures were kept.";
  g_assert_cmpint(ds_diagnose(rounds, 4, TRUE).bottleneck, ==, DS_BOTTLENECK_FRAMEBUFFER);
  rounds[1].shortfalls[DS_TRIAL_FLAT_SHADER] = "Some shaders were kept.";
  g_assert_cmpint(ds_diagnose(rounds, 4, TRUE).grounds, ==, DS_GROUNDS_SHORTFALL);

  memset(rounds, 0, sizeof rounds);
  g_assert_cmpint(ds_diagnose(rounds, 4, TRUE).bottleneck, ==, DS_BOTTLENECK_UNCLEAR);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/estimate/textbook", test_interval_matches_the_textbook);
  g_test_add_func("/estimate/coverage", test_intervals_hold_the_truth_as_often_as_they_say);
  g_test_add_func("/diagnosis/each", test_names_each_bottleneck_and_stops_early_when_quiet);
  g_test_add_func("/diagnosis/noise", test_noise_gives_unclear_and_never_a_wrong_name);
  g_test_add_func("/diagnosis/equal", test_equal_stages_are_unclear);
  g_test_add_func("/diagnosis/limits", test_a_limit_comes_before_the_work_that_fills_most_of_it);
  g_test_add_func("/diagnosis/pipelined", test_of_a_program_and_its_gpu_the_slower_is_named);
  g_test_add_func("/diagnosis/evidence", test_too_little_or_broken_evidence_is_unclear);
  return g_test_run();
}
