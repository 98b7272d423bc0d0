#include "remote/agent/hardware/ds-hardware.h"
#include "remote/agent/hardware/ds-probe.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#define MAX_GAUGES 96
#define STALE_SECONDS 5.0      /* a reading that is older says nothing about a frame */
#define IDLE_SECONDS 10.0      /* the thread ends when no frame has begun for this long */
#define MIN_REST_SECONDS 0.001 /* even after a turn that took longer than its interval */

static const DsProbe *const probes[] = {&ds_fdinfo_probe, &ds_amdgpu_load_probe, &ds_grbm_probe,
                                        &ds_kgsl_probe, &ds_nvml_probe};
#define N_PROBES DS_COUNT_OF(probes)

typedef struct {
  int index;
  size_t probe;
  double sum, mean, read_at;
  unsigned count;
} Gauge;

typedef struct {
  bool found, wanted;
  bool failure_is_known;
  char failure[200]; /* it is not tried again until it has been given up and chosen anew */
} Status;

/* No reading is taken, and no other lock, while the lock is held. */
static struct {
  pthread_mutex_t lock;
  bool has_thread;
  double last_frame;
  Status statuses[N_PROBES];
  Gauge gauges[MAX_GAUGES];
  size_t n_gauges;
} state = {.lock = PTHREAD_MUTEX_INITIALIZER};

void
ds_probes_after_fork(void)
{
  state.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  state.has_thread = false;
}

int
ds_probe_define(const DsProbe *probe, DsCounterRow row, const char *unavailable)
{
  int index = ds_counters_define(&ds_probe_source, &row);
  size_t position = 0;
  while (probes[position] != probe)
    position++;
  if (index >= 0)
    ds_counters_set_unavailable(index, unavailable);

  pthread_mutex_lock(&state.lock);
  if (index >= 0 && !unavailable && state.n_gauges < MAX_GAUGES)
    state.gauges[state.n_gauges++] = (Gauge){.index = index, .probe = position};
  pthread_mutex_unlock(&state.lock);
  return index;
}

void
ds_probe_report(int index, double value)
{
  double now = ds_now();
  pthread_mutex_lock(&state.lock);
  for (Gauge *gauge = state.gauges; gauge < state.gauges + state.n_gauges; gauge++) {
    if (gauge->index == index) {
      gauge->sum += value;
      gauge->count++;
      gauge->read_at = now;
    }
  }
  pthread_mutex_unlock(&state.lock);
}

/* The thread's own view of a probe. */
typedef struct {
  bool is_open;
  double due;
} Turn;

static void
take_turn(size_t position, Turn *turn, bool wanted)
{
  const DsProbe *probe = probes[position];
  const char *failure = NULL;
  if (wanted && !turn->is_open) {
    failure = probe->open ? probe->open() : NULL;
    *turn = (Turn){.is_open = !failure};
  }
  if (wanted && turn->is_open && ds_now() >= turn->due) {
    failure = probe->read();
    turn->due = ds_now() + probe->interval;
  }
  if (failure) {
    pthread_mutex_lock(&state.lock);
    snprintf(state.statuses[position].failure, sizeof state.statuses->failure, "%s", failure);
    pthread_mutex_unlock(&state.lock);
  }
  if (turn->is_open && (failure || !wanted)) {
    if (probe->close)
      probe->close();
    turn->is_open = false;
  }
}

static void *
run(void *unused)
{
  Turn turns[N_PROBES] = {0};
  for (;;) {
    bool wanted[N_PROBES], has_work = false;
    double now = ds_now(), wake = now + DS_PROBE_INTERVAL;

    pthread_mutex_lock(&state.lock);
    for (size_t i = 0; i < N_PROBES; i++) {
      const Status *status = &state.statuses[i];
      wanted[i] = status->wanted && !*status->failure && now - state.last_frame < IDLE_SECONDS;
      has_work |= wanted[i] || turns[i].is_open;
    }
    state.has_thread = has_work;
    pthread_mutex_unlock(&state.lock);
    if (!has_work)
      return NULL;

    for (size_t i = 0; i < N_PROBES; i++) {
      take_turn(i, &turns[i], wanted[i]);
      if (turns[i].is_open)
        wake = DS_MIN(wake, turns[i].due);
    }
    ds_sleep(DS_MAX(wake - ds_now(), MIN_REST_SECONDS));
  }
}

static void
discover(void)
{
  int saved = errno;
  for (size_t i = 0; i < N_PROBES; i++)
    if (!state.statuses[i].found)
      state.statuses[i].found = probes[i]->discover();
  errno = saved;
}

static void
set_unavailable(size_t position, const char *reason)
{
  for (size_t i = 0; i < state.n_gauges; i++)
    if (state.gauges[i].probe == position)
      ds_counters_set_unavailable(state.gauges[i].index, reason);
}

/* Brings one probe in line with the choice of counters. Returns whether it should be read. */
static bool
follow_choice(size_t position)
{
  Status *status = &state.statuses[position];
  bool wanted = false;
  for (size_t i = 0; i < state.n_gauges; i++)
    wanted |= state.gauges[i].probe == position && ds_counters_is_chosen(state.gauges[i].index);

  pthread_mutex_lock(&state.lock);
  for (Gauge *gauge = state.gauges; gauge < state.gauges + state.n_gauges; gauge++)
    if (gauge->probe == position && wanted != status->wanted)
      *gauge = (Gauge){.index = gauge->index, .probe = position};
  status->wanted = wanted;
  if (!wanted)
    *status->failure = '\0';
  Status seen = *status;
  pthread_mutex_unlock(&state.lock);

  bool failed = *seen.failure != '\0';
  if (failed != status->failure_is_known)
    set_unavailable(position, failed ? seen.failure : NULL);
  status->failure_is_known = failed;
  return wanted && !failed;
}

static void
follow_choices(void)
{
  int saved = errno;
  bool any = false;
  for (size_t i = 0; i < N_PROBES; i++)
    any |= follow_choice(i);

  double now = ds_now();
  pthread_mutex_lock(&state.lock);
  state.last_frame = now;
  if (any && !state.has_thread)
    state.has_thread = ds_start_thread("drawscope-probe", run);
  pthread_mutex_unlock(&state.lock);
  errno = saved;
}

static uint64_t
collect(uint64_t sample, bool wait)
{
  double now = ds_now();
  for (Gauge *gauge = state.gauges; gauge < state.gauges + state.n_gauges; gauge++) {
    pthread_mutex_lock(&state.lock);
    if (gauge->count)
      gauge->mean = gauge->sum / gauge->count;
    gauge->sum = 0;
    gauge->count = 0;
    bool fresh = gauge->read_at > 0 && now - gauge->read_at < STALE_SECONDS &&
                 !*state.statuses[gauge->probe].failure;
    double mean = gauge->mean;
    pthread_mutex_unlock(&state.lock);
    if (sample && fresh && ds_counters_is_chosen(gauge->index))
      ds_counters_set(sample, gauge->index, mean);
  }
  return 0;
}

const DsCounterSource ds_probe_source = {
    .discover = discover,
    .begin = follow_choices,
    .collect = collect,
    .stop = follow_choices,
};
