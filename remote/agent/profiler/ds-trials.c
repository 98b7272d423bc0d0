#include "remote/agent/profiler/ds-trials.h"

#include "model/codec/ds-trial.h"
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/counters/ds-counters.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/profiler/ds-profiler.h"
#include "remote/agent/time/ds-time.h"

#include <errno.h>
#include <math.h>
#include <time.h>

#define BLOCK_SECONDS 0.1
#define BLOCK_FRAMES 8
#define SLOW_FRAME_SECONDS 0.05
#define SETTLING_SECONDS 0.5
#define QUEUED_FRAMES 3 /* that a GPU may lag behind */
#define QUIET_SECONDS 1.0
#define QUIET_FRAMES 3
#define LOADING_SECONDS 10.0
#define SURFACE_GONE_SECONDS 3.0
#define MAX_PAUSE_SECONDS 1.0
#define MAX_ROUNDS 1000

#define BASELINE DS_N_TRIALS

/* Each trial is next to a baseline, and to the trial that it is chiefly compared with. */
/* clang-format off */
static const int schedule[] = {
    BASELINE, DS_TRIAL_TEXTURES, DS_TRIAL_FLAT_SHADER,
    BASELINE, DS_TRIAL_SCISSOR, DS_TRIAL_CALLS_ONLY,
    BASELINE, DS_TRIAL_NULL_DRAWS, DS_TRIAL_DELAY,
    BASELINE, DS_TRIAL_NO_BLEND, DS_TRIAL_NO_VSYNC,
    BASELINE,
};
/* clang-format on */

#define BIT(name) (1U << DS_EXPERIMENT_##name)

static const uint32_t experiments[BASELINE + 1] = {
    [DS_TRIAL_TEXTURES] = BIT(TEXTURES_2X2) | BIT(PLAIN_FILTERING),
    [DS_TRIAL_FLAT_SHADER] = BIT(FLAT_SHADER),
    [DS_TRIAL_SCISSOR] = BIT(SCISSOR_1X1),
    [DS_TRIAL_CALLS_ONLY] = BIT(SCISSOR_1X1) | BIT(ONE_PRIMITIVE),
    [DS_TRIAL_NULL_DRAWS] = BIT(NULL_DRAWS),
    [DS_TRIAL_DELAY] = BIT(NULL_DRAWS),
    [DS_TRIAL_NO_BLEND] = BIT(NO_BLEND),
    [DS_TRIAL_NO_VSYNC] = BIT(NO_VSYNC),
};

typedef struct {
  double times[DS_N_TRIAL_TIMES]; /* in seconds a frame, once it is done */
  unsigned frames;
} Block;

static _Atomic int64_t wanted; /* the host's number for the diagnosis, or 0 */
static _Atomic uint64_t first_frame;

static struct Trials {
  int64_t id;
  bool has_begun, is_changed, holds_time;
  unsigned surface, round, position;
  unsigned settled; /* frames since the block began, or since the program last loaded anything */
  bool is_counting;
  double began, settling_since, frame_ended, awake_before;
  double pause; /* in this frame */
  Block usual;  /* the last baseline */
  DsClockMark clock;
  Block blocks[DS_COUNT_OF(schedule)];
} trials;

static void
control(const DsNode *command)
{
  first_frame = (uint64_t)DS_MAX(ds_node_get_int(command, "first_frame", 0), 0);
  wanted = ds_node_get_int(command, "diagnosis", 0);
}

static void
host_left(void)
{
  wanted = 0;
}

const DsTopic ds_trials_topic = {"trials", control, host_left};

/* A thread that waits for a core is not asleep, however little processor time it gets. */
static double
read_awake(void)
{
  struct timespec used = {0};
  char text[96];
  const char *at = text;
  uint64_t running, queued = 0;

  if (ds_read_text("/proc/thread-self/schedstat", text, sizeof text) &&
      ds_parse_number(&at, &running))
    ds_parse_number(&at, &queued);
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return (double)used.tv_sec + ((double)used.tv_nsec + (double)queued) / 1e9;
}

static void
apply(int trial)
{
  bool times_calls = trial == DS_TRIAL_NULL_DRAWS || trial == DS_TRIAL_DELAY;
  ds_experiments_override(experiments[trial]);
  ds_counters_watch(DS_WATCHER_TRIALS, times_calls ? "driver_time" : NULL);
  trials.is_changed = true;
}

static void
restore(void)
{
  if (!trials.is_changed)
    return;
  ds_experiments_end_override();
  ds_counters_watch(DS_WATCHER_TRIALS, NULL);
  trials.is_changed = false;
}

/* Whether the frames from here on owe nothing to the block before. */
static bool
has_settled(double now)
{
  if (!ds_thread.context->timing.is_software)
    return trials.settled >= QUEUED_FRAMES ||
           (trials.settled > 1 && now - trials.settling_since > SETTLING_SECONDS);
  /* Nothing is queued, so only shaders that are new and the pace of a frame cap carry over. */
  double frame = trials.usual.times[DS_TRIAL_FRAME];
  bool is_uncapped = frame > SLOW_FRAME_SECONDS && trials.usual.times[DS_TRIAL_AWAKE] > 0.8 * frame;
  return trials.settled > 0 ||
         (is_uncapped && (trials.round > 0 || schedule[trials.position] == BASELINE));
}

static void
count_if_settled(double now)
{
  trials.is_counting = has_settled(now);
  if (trials.is_counting)
    trials.awake_before = read_awake();
}

static void
begin_block(unsigned position, double now)
{
  trials.position = position;
  trials.blocks[position] = (Block){0};
  trials.settled = 0;
  trials.settling_since = now;
  apply(schedule[position]);
  count_if_settled(now);
}

/* The geometric mean, which a hiccup in one of the two moves less. */
static double
find_baseline(unsigned position)
{
  unsigned before = position, after = position;
  while (schedule[before] != BASELINE)
    before--;
  while (schedule[after] != BASELINE)
    after++;
  return sqrt(trials.blocks[before].times[DS_TRIAL_FRAME] *
              trials.blocks[after].times[DS_TRIAL_FRAME]);
}

static const char *
find_shortfall(int trial)
{
  for (DsExperiment i = 0; i < DS_N_EXPERIMENTS; i++)
    if (experiments[trial] & 1U << i && ds_experiment_shortfall(i))
      return ds_experiment_shortfall(i);
  return NULL;
}

static void
report_round(void)
{
  DsBuffer out = {0};
  size_t mark = ds_report_begin(&out, ds_trials_topic.name);

  ds_tree_int(&out, "diagnosis", trials.id);
  ds_tree_int(&out, "round", trials.round);
  ds_tree_bool(&out, "software", ds_thread.context->timing.is_software);
  for (unsigned position = 0; trials.round && position < DS_COUNT_OF(schedule); position++) {
    Block *block = &trials.blocks[position];
    if (schedule[position] == BASELINE)
      continue;
    size_t group = ds_tree_group(&out, ds_trial_names[schedule[position]]);
    block->times[DS_TRIAL_BASELINE] = find_baseline(position);
    ds_tree_int(&out, "frames", block->frames);
    if (find_shortfall(schedule[position]))
      ds_tree_string(&out, "shortfall", find_shortfall(schedule[position]));
    for (int time = 0; time < DS_N_TRIAL_TIMES; time++)
      ds_tree_double(&out, ds_trial_time_names[time], block->times[time] * 1000);
    ds_tree_end(&out, group);
  }
  ds_report_send(&out, mark);
}

static void
end_block(double now)
{
  Block *block = &trials.blocks[trials.position];
  unsigned next = trials.position + 1;

  block->times[DS_TRIAL_AWAKE] = read_awake() - trials.awake_before;
  for (int time = 0; time < DS_N_TRIAL_TIMES; time++)
    block->times[time] /= block->frames;
  if (schedule[trials.position] == BASELINE)
    trials.usual = *block;
  if (next == DS_COUNT_OF(schedule)) {
    trials.round++;
    report_round();
    trials.blocks[0] = *block;
    next = 1;
  }
  begin_block(next, now);
}

static void
add_frame(double now, const DsClockSpan *span, double gpu_wait)
{
  Block *block = &trials.blocks[trials.position];
  double frame = now - trials.frame_ended - trials.pause;
  double calls = isnan(span->driver) ? 0 : span->driver;

  if (!trials.is_counting) {
    trials.settled++;
    count_if_settled(now);
    return;
  }
  gpu_wait = DS_MIN(gpu_wait, span->waiting);
  block->frames++;
  block->times[DS_TRIAL_FRAME] += frame;
  block->times[DS_TRIAL_OWN] += DS_MAX(frame - calls - span->waiting, 0);
  block->times[DS_TRIAL_CALLS] += calls;
  block->times[DS_TRIAL_GPU_WAIT] += gpu_wait;
  block->times[DS_TRIAL_PRESENT] += span->waiting - gpu_wait;
  /* Without a limit on frames, null draws would race through a scene that moves frame by frame. */
  if (block->times[DS_TRIAL_FRAME] + block->frames * trials.pause >= BLOCK_SECONDS ||
      (schedule[trials.position] != BASELINE &&
       block->frames >= DS_MAX(trials.usual.frames, BLOCK_FRAMES)))
    end_block(now);
}

/* A loading screen is not what the user wants to know about, and what a program draws only once
 * would be lost for good under null draws. */
static void
wait_for_loading(const DsTally *work, double now)
{
  trials.settled++;
  if (work->counts[DS_COUNTER_PROGRAM_LINKS] || work->counts[DS_COUNTER_TEXTURES_CREATED] ||
      !work->draws) {
    trials.settled = 0;
    trials.settling_since = now;
  }
  if (ds_frames_current() < first_frame)
    trials.began = now;
  else if ((trials.settled >= QUIET_FRAMES && now - trials.settling_since >= QUIET_SECONDS) ||
           now - trials.began >= LOADING_SECONDS)
    trials.has_begun = true;
  if (trials.has_begun) {
    report_round();
    begin_block(0, now);
  }
}

/* Returns how long it really took. */
static double
pause_frame(void)
{
  double began = ds_now();
  ds_sleep(DS_MIN(trials.blocks[trials.position - 1].times[DS_TRIAL_FRAME], MAX_PAUSE_SECONDS));
  return ds_now() - began;
}

/* A paused scene is the best to measure, but a pause may also suspend the program. A hold keeps it
 * drawing. While the profiler is busy the hold is its own. */
static void
keep_drawing(bool wanted_on)
{
  bool hold = wanted_on && ds_time_is_paused();
  if ((hold || trials.holds_time) && !ds_profiler_is_busy())
    ds_time_hold(hold);
  trials.holds_time = hold;
}

static void
follow_host(double now)
{
  int64_t id = wanted;
  keep_drawing(id != 0);
  if (id == trials.id)
    return;
  restore();
  trials = (struct Trials){
      .id = id, .began = now, .settling_since = now, .holds_time = trials.holds_time};
}

bool
ds_trials_is_changing(void)
{
  return trials.is_changed && schedule[trials.position] != BASELINE;
}

void
ds_trials_end_frame(const DsSurface *surface, const DsTally *work, bool disturbed)
{
  if (!wanted && !trials.id)
    return;

  int saved = errno;
  double now = ds_now();
  follow_host(now);
  bool is_new_surface = surface->id != trials.surface;
  if (!trials.id || (is_new_surface && now - trials.frame_ended < SURFACE_GONE_SECONDS))
    return;

  DsClockSpan span = ds_clock_take_span(&trials.clock);
  double gpu_wait = ds_thread.context->timing.waited;
  ds_thread.context->timing.waited = 0;
  trials.surface = surface->id;
  /* A capture and its profile are of the program as the user has it. */
  if (disturbed || ds_frames_has_request_within(1) || ds_profiler_is_busy() ||
      trials.round >= MAX_ROUNDS)
    restore();
  else if (!trials.has_begun)
    wait_for_loading(work, now);
  else if (is_new_surface || !trials.is_changed)
    begin_block(trials.position, now);
  else
    add_frame(now, &span, gpu_wait);

  trials.frame_ended = ds_now();
  trials.pause =
      trials.is_changed && schedule[trials.position] == DS_TRIAL_DELAY ? pause_frame() : 0;
  errno = saved;
}
