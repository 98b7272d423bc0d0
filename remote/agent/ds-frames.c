#include "remote/agent/ds-frames.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-measure.h"
#include "remote/agent/ds-hooks.h"
#include "remote/agent/ds-process.h"
#include "remote/agent/edits/ds-edits.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/profiler/ds-profiler.h"
#include "remote/agent/profiler/ds-trials.h"
#include "remote/agent/time/ds-time.h"
#include "remote/agent/track/ds-count.h"
#include "remote/agent/variants/ds-variant.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

/* A surface that has not presented for this long no longer counts as presenting. */
#define PRESENTING_SECONDS 2.0

typedef enum {
  STOPPED,
  STARTING,
  RUNNING
} State;

/* The lock comes after the capture's and before the contexts'. */
static struct Frames {
  pthread_mutex_t lock;
  _Atomic State state;
  _Atomic uint64_t ended;
  uint64_t limit;
  _Atomic double started;
  double disturbed; /* when a capture last held the program up */
  DsBuffer requests;
} frames = {.lock = PTHREAD_MUTEX_INITIALIZER};

void
ds_frames_after_fork(void)
{
  frames = (struct Frames){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void
ds_frames_start(uint64_t limit)
{
  pthread_mutex_lock(&frames.lock);
  if (frames.state == STOPPED) {
    frames.state = STARTING;
    frames.limit = limit;
  }
  pthread_mutex_unlock(&frames.lock);
}

void
ds_frames_stop(void)
{
  pthread_mutex_lock(&frames.lock);
  frames.state = STOPPED;
  ds_buffer_clear(&frames.requests);
  pthread_mutex_unlock(&frames.lock);
}

bool
ds_frames_has_host(void)
{
  return frames.state != STOPPED;
}

uint64_t
ds_frames_current(void)
{
  return frames.state == RUNNING ? frames.ended + 1 : 0;
}

double
ds_frames_elapsed(void)
{
  return frames.state == RUNNING ? ds_now() - frames.started : 0;
}

bool
ds_frames_request(const DsRequest *request)
{
  pthread_mutex_lock(&frames.lock);
  ds_buffer_append(&frames.requests, request, sizeof *request);
  bool added = !frames.requests.failed;
  frames.requests.failed = false;
  pthread_mutex_unlock(&frames.lock);
  return added;
}

void
ds_frames_forget_requests(void)
{
  pthread_mutex_lock(&frames.lock);
  ds_buffer_clear(&frames.requests);
  pthread_mutex_unlock(&frames.lock);
}

bool
ds_frames_has_request_within(uint64_t count)
{
  bool found = false;
  pthread_mutex_lock(&frames.lock);
  const DsRequest *requests = (const DsRequest *)frames.requests.data;
  for (size_t i = 0; i < frames.requests.length / sizeof *requests; i++)
    found |= requests[i].frame <= frames.ended + count;
  pthread_mutex_unlock(&frames.lock);
  return found;
}

/* Takes one frame from each request that is due, so that overlapping bursts share their captures.
 * Requests for "the next frame" take their turns. */
static bool
take_request(uint64_t frame, DsRequest *taken)
{
  DsRequest *requests = (DsRequest *)frames.requests.data;
  size_t count = frames.requests.length / sizeof *requests, kept = 0;
  bool found = false;

  for (size_t i = 0; i < count; i++) {
    DsRequest request = requests[i];
    if (request.frame <= frame && (!found || request.frame == taken->frame)) {
      request.frame = request.frame ? request.frame : frame;
      if (!found)
        *taken = request;
      found = true;
      request.frame++;
      request.count--;
    }
    if (request.count)
      requests[kept++] = request;
  }
  frames.requests.length = kept * sizeof *requests;
  return found;
}

/* Those that have been presenting in turn with `latest`, and `latest` itself. */
static size_t
find_presenting(const DsSurface *latest, double now, unsigned ids[DS_MAX_PRESENTING])
{
  size_t count = 0;
  ds_contexts_lock();
  for (const DsSurface *surface = ds_surfaces(); latest && surface && count < DS_MAX_PRESENTING;
       surface = surface->next)
    if (surface == latest || (surface->last_frame_end > latest->first_frame_end &&
                              now - surface->last_frame_end < PRESENTING_SECONDS))
      ids[count++] = surface->id;
  ds_contexts_unlock();
  return count;
}

/* With the capture lock held. */
static void
begin_frame(const DsSurface *latest)
{
  DsRequest request = {0};
  unsigned surfaces[DS_MAX_PRESENTING];
  ds_edits_begin_frame();
  ds_experiments_begin_frame();
  ds_hooks_begin_frame(latest);
  if (ds_is_capturing())
    return;

  pthread_mutex_lock(&frames.lock);
  bool past_limit = frames.state == RUNNING && frames.limit && frames.ended >= frames.limit;
  bool due = frames.state == RUNNING && !past_limit && take_request(frames.ended + 1, &request);
  pthread_mutex_unlock(&frames.lock);

  if (due)
    ds_capture_start(&request, surfaces, find_presenting(latest, ds_now(), surfaces));
  if (past_limit && !ds_profiler_is_busy()) {
    ds_measure_flush();
    ds_frames_stop();
    ds_process_say_goodbye("limit");
  }
}

static void
run(void)
{
  frames.state = RUNNING;
  frames.ended = 0;
  frames.started = ds_now();
}

bool
ds_frames_begin_now(void)
{
  pthread_mutex_lock(&frames.lock);
  bool starting = frames.state == STARTING;
  if (starting)
    run();
  pthread_mutex_unlock(&frames.lock);

  if (starting) {
    ds_capture_lock();
    begin_frame(NULL);
    ds_capture_unlock();
  }
  return starting;
}

/* A frame's work is that of its surface's contexts, and of those that present nothing themselves.
 * A NULL `surface` takes it all. */
static DsTally
collect_work(const DsSurface *surface)
{
  DsTally work = {0};
  ds_contexts_lock();
  for (DsContext *context = ds_contexts(); context; context = context->next) {
    bool elsewhere = surface && context != ds_thread.context && context->is_current &&
                     context->surface != surface && context->surface->last_frame_end > 0;
    if (elsewhere || context->list_mode == GL_COMPILE)
      continue;
    DsTally now = context->tally;
    ds_tally_add(&work, &context->tally_reported, &now);
    context->tally_reported = now;
  }
  ds_contexts_unlock();
  return work;
}

static void
report(DsSurface *surface, const DsTally *work, bool captured, bool at_exit)
{
  double now = ds_now();
  DsFrameEnd end = {.surface = surface, .work = work, .at_exit = at_exit};

  pthread_mutex_lock(&frames.lock);
  double began = DS_MAX(surface->last_frame_end, frames.started);
  if (captured)
    frames.disturbed = now;
  end.duration = frames.disturbed > began || began <= 0 ? NAN : now - began;
  if (frames.state == RUNNING) {
    uint64_t frame = ++frames.ended;
    end.frame = !frames.limit || frame <= frames.limit ? frame : 0;
    end.is_last = frame == frames.limit;
    end.time = now - frames.started;
  } else if (frames.state == STARTING) {
    run();
  }
  pthread_mutex_unlock(&frames.lock);
  ds_measure_report(&end);

  if (surface->last_frame_end <= 0)
    surface->first_frame_end = now;
  surface->last_frame_end = now;
}

void
ds_frames_end(DsSurface *surface)
{
  DsContext *context = ds_thread.context;
  ds_process_start();
  ds_measure_close_frame();
  ds_variants_collect();
  bool suspended = ds_time_end_frame();

  ds_capture_lock();
  DsTally work = collect_work(surface);
  bool captured = ds_capture_end_frame(surface);
  bool disturbed = ds_profiler_end_frame(surface) || captured || suspended;
  report(surface, &work, disturbed || ds_trials_is_changing(), false);
  surface->has_events = false;
  if (context->surface == surface)
    context->events_elsewhere = ds_tally_events(&context->tally);
  ds_trials_end_frame(surface, &work, disturbed);
  begin_frame(surface);
  ds_profiler_begin_frame();
  ds_measure_open_frame();
  ds_capture_unlock();
}

bool
ds_frames_end_at_exit(void)
{
  if (frames.state != RUNNING)
    return frames.state == STARTING;

  /* A thread that is stuck in the driver must not keep the program from exiting. */
  if (!ds_capture_lock_at_exit()) {
    ds_capture_salvage(N_("The program exited while another thread was drawing."), NULL);
    ds_measure_tend(true);
    return true;
  }
  DsTally work = collect_work(NULL);
  bool captured = ds_capture_end_at_exit();
  ds_profiler_end_at_exit();
  if (ds_tally_events(&work))
    report(ds_last_surface(), &work, captured, true);
  ds_measure_flush();
  ds_frames_stop();
  ds_capture_unlock();
  return true;
}
