#include "remote/agent/time/ds-time.h"

#include "model/codec/ds-time-topic.h"
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/platform/ds-platform.h"
#include "remote/agent/time/ds-creep.h"
#include "remote/agent/time/ds-cut.h"
#include "remote/agent/time/ds-standstill.h"
#include "remote/wire/ds-wire.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_SPEED 1000.0
#define MAX_MILLISECONDS 3.6e6
#define RECENT_FRAMES 4
#define UNREAD_FRAMES 10
#define USUAL_FRAME (DS_SECOND / 60)

typedef struct {
  double speed;
  int64_t fixed_step;
  bool paused, suspend;
  unsigned last_event;
} Settings;

static struct {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  Settings now;
  double rate;
  bool held, reported, warned, event_missing;
  unsigned unread;  /* frames of altered time in which no clock was ever read */
  unsigned passes;  /* frames that a suspended program may draw */
  uint64_t steps;   /* how many have been asked for */
  int64_t stepping; /* the length of the last */
  int64_t frame_ended, recent[RECENT_FRAMES];
  unsigned frames;
} state = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {.speed = 1}, .rate = 1};

static atomic_bool needs_hooks, has_read_environment, is_paused, looked;
static int64_t lasting_step; /* that of a program that no host launched */

/* strtod() would follow the program's locale. */
static int64_t
parse_milliseconds(const char *text)
{
  int64_t time = ds_parse_digits(&text) * DS_MILLISECOND;
  if (*text == '.')
    text++;
  for (int64_t unit = DS_MILLISECOND / 10; *text >= '0' && *text <= '9'; unit /= 10)
    time += (*text++ - '0') * unit;
  return *text ? 0 : time;
}

/* First called by the loader's scan, before any library has read a clock. */
bool
ds_time_needs_hooks(void)
{
  if (!has_read_environment && environ && !atomic_exchange(&has_read_environment, true)) {
    const char *text = getenv(DS_ENV_FIXED_STEP);
    state.now.fixed_step = text ? parse_milliseconds(text) : 0;
    if (state.now.fixed_step) {
      lasting_step = getenv(DS_ENV_LAUNCH) ? 0 : state.now.fixed_step;
      state.rate = 0;
      ds_virtual_clock_start_fixed();
      ds_creep_set_mode(DS_CREEP_REPEATABLY);
      needs_hooks = true;
    }
  }
  return needs_hooks;
}

/* The functions from here to control() need the lock. */
static void
apply(void)
{
  const Settings *now = &state.now;
  bool stopped = now->paused || (state.held && !now->fixed_step);
  double rate = stopped || now->fixed_step ? 0 : now->speed;

  if (rate != state.rate)
    ds_virtual_clock_set_rate(rate);
  state.rate = rate;
  is_paused = now->paused;
  ds_cut_set(now->paused ? now->last_event : 0);
  ds_creep_set_mode(stopped ? DS_CREEP_PAUSED : rate == 0 ? DS_CREEP_REPEATABLY : DS_CREEP_NEVER);
  pthread_cond_broadcast(&state.changed);
}

static bool
is_normal(void)
{
  return state.now.speed == 1 && !state.now.paused && !state.now.fixed_step;
}

static double
to_milliseconds(int64_t time)
{
  return (double)time / DS_MILLISECOND;
}

static void
report(void)
{
  DsBuffer out = {0};
  size_t mark = ds_report_begin(&out, DS_TOPIC_TIME);
  ds_tree_double(&out, "speed", state.now.speed);
  ds_tree_double(&out, "fixed_step", to_milliseconds(state.now.fixed_step));
  ds_tree_bool(&out, "paused", state.now.paused);
  ds_tree_bool(&out, "suspend", state.now.suspend);
  if (state.now.paused) {
    ds_tree_int(&out, "steps", (int64_t)state.steps);
    ds_tree_double(&out, "step", to_milliseconds(state.stepping));
    ds_tree_int(&out, "last_event", state.now.last_event);
    ds_tree_bool(&out, "event_missing", state.event_missing);
    ds_standstill_describe(&out);
  }
  ds_report_send(&out, mark);
  state.reported = true;
}

/* The shortest of the last few, since a capture or a hitch may have lengthened any of them. */
static int64_t
frame_length(void)
{
  int64_t length = 0;
  for (size_t i = 0; i < RECENT_FRAMES; i++)
    if (state.recent[i] && (!length || state.recent[i] < length))
      length = state.recent[i];
  length = state.now.fixed_step ? state.now.fixed_step : length ? length : USUAL_FRAME;
  return (int64_t)((double)length * state.now.speed);
}

static void
step(int64_t time)
{
  state.stepping = time ? time : frame_length();
  state.steps++;
  state.passes++;
  ds_creep_owe(state.stepping);
  ds_creep_hurry();
}

static void
let_frame_pass(void)
{
  state.passes = DS_MAX(state.passes, 1);
  ds_creep_hurry();
  pthread_cond_broadcast(&state.changed);
}

static bool
get_number(const DsNode *command, const char *name, double most, double *number)
{
  DsNode node;
  if (!ds_node_find(command, name, &node) || node.type != DS_NODE_DOUBLE ||
      !(node.real >= 0 && node.real <= most))
    return false;
  *number = node.real;
  return true;
}

static int64_t
from_milliseconds(double time)
{
  return (int64_t)(time * DS_MILLISECOND + 0.5);
}

static void
install_hooks(void)
{
  if (!atomic_exchange(&needs_hooks, true))
    ds_platform_rescan();
}

static void
control(const DsNode *command)
{
  Settings *now = &state.now;
  double number;
  install_hooks();

  pthread_mutex_lock(&state.lock);
  bool was_paused = now->paused;
  if (get_number(command, "speed", MAX_SPEED, &number) && number > 0)
    now->speed = number;
  if (get_number(command, "fixed_step", MAX_MILLISECONDS, &number))
    now->fixed_step = from_milliseconds(number);
  bool steps = get_number(command, "step", MAX_MILLISECONDS, &number);
  now->paused = steps || ds_node_get_int(command, "paused", now->paused);
  now->suspend = ds_node_get_int(command, "suspend", now->suspend);
  now->last_event = (unsigned)ds_node_get_int(command, "last_event", now->last_event);
  if (now->paused != was_paused) {
    state.steps = state.passes = 0;
    state.stepping = 0;
    ds_standstill_restart();
  }
  apply();
  if (steps)
    step(from_milliseconds(number));
  if (ds_node_get_int(command, "last_event", -1) >= 0) {
    state.event_missing = false;
    let_frame_pass();
  }
  report();
  pthread_mutex_unlock(&state.lock);
}

static void
return_to_normal(void)
{
  state.now = (Settings){.speed = 1, .fixed_step = lasting_step};
  state.held = state.reported = state.warned = false;
  apply();
}

static void
host_left(void)
{
  pthread_mutex_lock(&state.lock);
  return_to_normal();
  pthread_mutex_unlock(&state.lock);
}

const DsTopic ds_time_topic = {DS_TOPIC_TIME, control, host_left};

void
ds_time_nudge(void)
{
  pthread_mutex_lock(&state.lock);
  if (state.now.paused)
    let_frame_pass();
  pthread_mutex_unlock(&state.lock);
}

void
ds_time_hold(bool hold)
{
  if (hold)
    install_hooks();
  pthread_mutex_lock(&state.lock);
  state.held = hold;
  apply();
  ds_creep_hurry();
  pthread_mutex_unlock(&state.lock);
}

bool
ds_time_is_paused(void)
{
  return is_paused;
}

static bool
wait_while_suspended(void)
{
  bool waited = false;
  while (state.now.paused && state.now.suspend && !state.passes && !state.held &&
         !ds_is_capturing()) {
    pthread_cond_wait(&state.changed, &state.lock);
    waited = true;
  }
  state.passes -= state.passes > 0;
  return waited;
}

static void
note_frame_length(void)
{
  int64_t now = ds_real_clock_read(CLOCK_MONOTONIC);
  if (state.frame_ended && !state.now.paused)
    state.recent[state.frames++ % RECENT_FRAMES] = now - state.frame_ended;
  state.frame_ended = now;
}

static void
warn(DsCreep creep)
{
  if (state.now.fixed_step && !state.now.paused && creep.by_real_time && !state.warned) {
    state.warned = true;
    ds_log(DS_LOG_WARNING, "The program stalled until its clock was moved on by real time, so its "
                           "frames may differ from run to run despite the fixed step.");
  }
  if (!is_normal() && !ds_creep_has_readings() && ++state.unread == UNREAD_FRAMES)
    ds_log(DS_LOG_WARNING, "The program has read no clock that can be controlled, so the speed, "
                           "the pause and the fixed step do not reach it.");
}

bool
ds_time_end_frame(void)
{
  pthread_mutex_lock(&state.lock);
  bool waited = wait_while_suspended();
  note_frame_length();
  if (needs_hooks) {
    DsCreep creep = ds_creep_end_frame();
    if (state.held || (state.now.paused && ds_is_capturing()))
      ds_creep_hurry();
    if (state.now.fixed_step && !state.now.paused)
      ds_virtual_clock_advance(frame_length());

    bool news = state.now.paused && ds_standstill_end_frame(creep);
    news |= state.now.paused && state.event_missing != ds_cut_is_missing();
    state.event_missing = ds_cut_is_missing();
    if (ds_frames_current() && (news || (!state.reported && !is_normal())))
      report();
    warn(creep);
  }
  pthread_mutex_unlock(&state.lock);
  return atomic_exchange(&looked, false) || waited;
}

void
ds_time_before_present(const DsSurface *surface)
{
  if (is_paused && ds_standstill_look(surface))
    looked = true;
  ds_cut_before_present(surface);
}

/* The child has no host, but it is part of the same launch. */
void
ds_time_after_fork(void)
{
  int64_t fixed_step = getenv(DS_ENV_FIXED_STEP) ? state.now.fixed_step : 0;
  state.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  state.changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  ds_virtual_clock_after_fork();
  ds_creep_after_fork();
  return_to_normal();
  state.now.fixed_step = fixed_step;
  apply();
}
