#include "remote/agent/capture/ds-capture.h"

#include "remote/agent/capture/ds-calls.h"
#include "remote/agent/capture/ds-event.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/capture/ds-ranges.h"
#include "remote/agent/capture/ds-store.h"
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/ds-frames.h"
#include "remote/agent/ds-process.h"
#include "remote/agent/experiments/ds-experiments.h"
#include "remote/agent/images/ds-helper.h"
#include "remote/agent/link/ds-outbox.h"
#include "remote/agent/profiler/ds-profiler.h"
#include "remote/agent/profiler/ds-stopwatch.h"
#include "remote/agent/track/ds-count.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <time.h>

#define EXIT_WAIT_SECONDS 5
#define SURFACE_WAIT_SECONDS 5.0

const char *const ds_level_names[DS_N_LEVELS] = {"state", "pass", "draw"};

atomic_bool ds_capturing;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *_Atomic stop_reason;

/* While `ds_capturing` is set, either `serial` is a capture in progress, or it is 0 and the agent
 * waits for one of the `waiting` surfaces to begin a frame. */
static struct Capture {
  DsRequest request;
  unsigned serial;
  unsigned surface; /* 0: the capture takes every thread, and ends with any frame */
  unsigned waiting[DS_MAX_PRESENTING];
  size_t n_waiting;
  double waiting_since;
  DsLevel level;
  bool disturbed;
} capture;

static void
set_capturing(bool capturing)
{
  ds_capturing = capturing;
  ds_detour_set(DS_DETOUR_CAPTURE, capturing);
}

void
ds_capture_lock(void)
{
  if (ds_thread.locks++ == 0)
    pthread_mutex_lock(&lock);
}

static bool
lock_within(int seconds)
{
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += seconds;
  if (!ds_thread.locks && pthread_mutex_timedlock(&lock, &deadline) != 0)
    return false;
  ds_thread.locks++;
  return true;
}

bool
ds_capture_lock_at_exit(void)
{
  return lock_within(EXIT_WAIT_SECONDS);
}

void
ds_capture_unlock(void)
{
  if (--ds_thread.locks == 0)
    pthread_mutex_unlock(&lock);
}

void
ds_capture_after_fork(void)
{
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  if (ds_thread.locks)
    pthread_mutex_lock(&lock);
  if (ds_capturing)
    ds_process_watch_crashes(false);
  set_capturing(false);
  capture = (struct Capture){0};
}

static void
begin(unsigned surface)
{
  static unsigned last_serial;
  DsBuffer record = {0};

  capture.serial = ++last_serial;
  capture.surface = surface;
  capture.level = capture.request.level;
  ds_store_begin();
  ds_calls_begin();
  ds_profiler_capture_began();

  size_t group = ds_tree_group(&record, NULL);
  ds_tree_int(&record, "frame", (int64_t)ds_frames_current());
  ds_tree_int(&record, "requested", (int64_t)capture.request.frame);
  ds_tree_string(&record, "level", ds_level_names[capture.level]);
  if (capture.request.first_event)
    ds_tree_int(&record, "first_event", (int64_t)capture.request.first_event);
  if (capture.request.last_event)
    ds_tree_int(&record, "last_event", (int64_t)capture.request.last_event);
  ds_tree_end(&record, group);
  ds_store_record(DS_RECORD_CAPTURE_BEGIN, &record);
  ds_buffer_clear(&record);
}

void
ds_capture_start(const DsRequest *request, const unsigned *surfaces, size_t count)
{
  capture.request = *request;
  capture.n_waiting = count > 1 ? count : 0;
  capture.waiting_since = ds_now();
  for (size_t i = 0; i < capture.n_waiting; i++)
    capture.waiting[i] = surfaces[i];

  stop_reason = NULL;
  ds_process_watch_crashes(true);
  if (!capture.n_waiting)
    begin(0);
  set_capturing(true);
}

static void
send_end(unsigned surface, const char *reason, bool discard)
{
  DsBuffer record = {0};
  size_t group = ds_tree_group(&record, NULL);
  ds_tree_int(&record, "frame", (int64_t)DS_MAX(ds_frames_current(), capture.request.frame));
  ds_tree_int(&record, "surface", surface ? surface : ds_last_surface()->id);
  ds_tree_bool(&record, "complete", !reason);
  if (reason)
    ds_tree_string(&record, "reason", reason);
  ds_tree_string(&record, "level", ds_level_names[capture.level]);
  ds_store_write_notices(&record);
  if (ds_calls_last())
    ds_tree_string(&record, "last_call", ds_calls_last());
  ds_tree_int(&record, "pending", (int64_t)capture.n_waiting);
  if (discard)
    ds_tree_bool(&record, "discard", true);
  ds_tree_end(&record, group);
  if (!ds_store_is_abandoned()) {
    ds_experiments_report_capture();
    ds_outbox_force(DS_RECORD_CAPTURE_END, &record);
  }
  ds_buffer_clear(&record);
}

static void
go_idle(void)
{
  capture.n_waiting = 0;
  set_capturing(false);
  ds_process_watch_crashes(false);
}

/* `reason` is NULL for a whole frame. */
static void
finish(unsigned surface, const char *reason, bool discard)
{
  if (reason)
    capture.n_waiting = 0;
  ds_events_end(0);
  ds_calls_flush();

  /* Compressing the rest now keeps it out of the next frame's time. */
  if (!ds_outbox_drain())
    ds_store_fail(DS_HOST_STALLED);
  else if (ds_outbox_capture_damaged())
    ds_store_fail(DS_NO_MEMORY);
  send_end(surface, reason ? reason : ds_store_failure(), discard);
  ds_profiler_capture_ended(DS_MAX(ds_frames_current(), capture.request.frame), surface, !reason);

  ds_events_clear();
  ds_calls_clear();
  ds_store_clear();
  capture.serial = 0;
  capture.disturbed = true;
  capture.waiting_since = ds_now();
  if (!capture.n_waiting)
    go_idle();
}

static void
stop_if_asked(void)
{
  const char *reason = stop_reason;
  if (!reason && capture.serial)
    reason = ds_store_failure();
  if (!ds_capturing || ds_event_is_open())
    return;
  if (reason && capture.serial)
    finish(capture.surface, reason, false);
  else if (reason || (!capture.serial && ds_now() - capture.waiting_since > SURFACE_WAIT_SECONDS))
    go_idle();
}

void
ds_capture_stop(const char *reason)
{
  stop_reason = reason;
}

void
ds_capture_abandon(void)
{
  ds_store_abandon();
  ds_capture_stop(N_("The host went away."));
  ds_capture_tend();
}

void
ds_capture_tend(void)
{
  if (!ds_is_capturing() || !lock_within(0))
    return;
  stop_if_asked();
  if (capture.serial)
    ds_calls_flush_if_due();
  ds_capture_unlock();
}

void
ds_capture_salvage(const char *reason, const DsCall *call)
{
  if (!capture.serial)
    return;
  if (call)
    ds_calls_add_unfinished(call);
  capture.n_waiting = 0;
  ds_events_end(ds_calls_count());
  ds_calls_flush();
  send_end(capture.surface, reason, false);
  ds_store_abandon();
}

static bool
take_disturbed(void)
{
  bool disturbed = capture.disturbed || ds_capturing;
  capture.disturbed = false;
  return disturbed;
}

bool
ds_capture_end_frame(const DsSurface *surface)
{
  stop_if_asked();
  if (capture.serial && (!capture.surface || capture.surface == surface->id) &&
      !ds_event_is_open()) {
    ds_events_settle();
    if (ds_events_count() <= 1)
      ds_store_notice(
          N_("Nothing was drawn in this frame. The program may present twice in a row, "
             "draw only at start-up, or reach GL by a route that the agent cannot see."));
    finish(surface->id, NULL, false);
  }
  if (!ds_capturing)
    ds_helper_release();
  return take_disturbed();
}

bool
ds_capture_end_at_exit(void)
{
  capture.n_waiting = 0;
  if (capture.serial && (ds_thread.call || ds_event_is_open())) {
    ds_capture_salvage(N_("The program exited in the middle of a call."), ds_thread.call);
    capture.serial = 0;
  } else if (capture.serial) {
    ds_events_settle();
    finish(capture.surface, stop_reason, ds_events_count() == 0);
  }
  bool disturbed = take_disturbed();
  go_idle();
  return disturbed;
}

void
ds_capture_leave_context(void)
{
  ds_stopwatch_leave_context();
  if (!ds_is_capturing()) {
    ds_helper_release();
    return;
  }
  ds_capture_lock();
  if (capture.serial)
    ds_events_settle();
  ds_capture_unlock();
}

static void
begin_if_frame_starts(const DsCall *call)
{
  const DsContext *context = ds_thread.context;
  DsRole role = call->function->role;
  if (role == DS_ROLE_MAKE_CURRENT || role == DS_ROLE_PRESENT || context->surface->has_events ||
      ds_tally_events(&context->tally) != context->events_elsewhere)
    return;
  for (size_t i = 0; i < capture.n_waiting; i++) {
    if (capture.waiting[i] == context->surface->id) {
      capture.waiting[i] = capture.waiting[--capture.n_waiting];
      begin(context->surface->id);
      return;
    }
  }
}

static bool
is_for_another_surface(const DsCall *call)
{
  const DsSurface *surface = call->surface ? call->surface : ds_thread.context->surface;
  return capture.surface && surface->id != capture.surface && surface->last_frame_end > 0;
}

/* Past half the budget only passes are read, and past all of it no images are. */
static void
keep_to_budget(void)
{
  uint64_t budget = capture.request.budget;
  if (!budget || capture.level == DS_LEVEL_STATE)
    return;
  ds_outbox_drain();
  uint64_t used = ds_outbox_capture_bytes();
  DsLevel allowed = used >= budget       ? DS_LEVEL_STATE
                    : used >= budget / 2 ? DS_LEVEL_PASS
                                         : DS_LEVEL_DRAW;
  if (allowed >= capture.level)
    return;
  capture.level = allowed;
  ds_store_notice("To keep near the budget of %" PRIu64
                  " bytes, the level was lowered to \"%s\" from event %u.",
                  budget, ds_level_names[allowed], ds_events_count() + 1);
}

static void
begin_event(const DsCall *call, DsRole role)
{
  uint64_t number = ds_events_count() + 1;
  bool in_range = number >= capture.request.first_event &&
                  (!capture.request.last_event || number <= capture.request.last_event);
  if (number > DS_MAX_EVENTS)
    ds_store_fail(N_("The frame has more events than a capture can hold, which is a million."));
  keep_to_budget();
  ds_event_begin(call, role, capture.level, in_range);
}

bool
ds_role_is_event(DsRole role)
{
  const DsContext *context = ds_thread.context;
  if (role == DS_ROLE_NONE || role >= DS_N_EVENT_ROLES)
    return false;
  if (role == DS_ROLE_PRESENT)
    return true;
  if (!context->usable || context->in_begin)
    return false;
  if (role == DS_ROLE_END_LIST)
    return context->list_mode == GL_COMPILE_AND_EXECUTE;
  return context->list_mode != GL_COMPILE;
}

static bool
is_event(DsRole role)
{
  return ds_role_is_event(role) && !ds_event_is_open();
}

/* Keeps the agent's copies of images and buffers true to calls that are not events. */
static void
watch(const DsCall *call)
{
  DsRole role = call->function->role;
  if (role == DS_ROLE_BUFFER_WRITE || role == DS_ROLE_QUERY_RESULT)
    ds_ranges_note_call(call);
  else if (role == DS_ROLE_STORAGE || role == DS_ROLE_DELETE_IMAGE)
    ds_events_before_storage(role == DS_ROLE_STORAGE);
}

static void
take_call(DsCall *call)
{
  DsContext *context = ds_thread.context;
  call->capture = capture.serial;
  call->is_event = is_event(call->function->role);
  ds_thread.call = call;

  /* An error from before the capture is not this call's. */
  if (context->errors_seen_by != capture.serial)
    ds_guard_take_error();
  context->errors_seen_by = capture.serial;
  ds_profiler_capture_call(call, call->is_event ? ds_events_count() + 1 : 0);
  if (call->is_event)
    begin_event(call, call->function->role);
}

void
ds_call_begin(DsCall *call)
{
  DsRole role = call->function->role;
  if (ds_thread.call)
    return;

  int saved = errno;
  ds_capture_lock();
  stop_if_asked();
  if (ds_capturing && !capture.serial)
    begin_if_frame_starts(call);
  if (capture.serial) {
    watch(call);
    if (!is_for_another_surface(call))
      take_call(call);
    else if (is_event(role))
      ds_event_skip(call);
  }

  /* An event keeps the lock until it ends; a present may block, so it ends at once. */
  if (call->is_event && role == DS_ROLE_PRESENT)
    ds_event_end(call, ds_calls_count() + 1, GL_NO_ERROR);
  if (!call->is_event || role == DS_ROLE_PRESENT)
    ds_capture_unlock();
  errno = saved;
}

void
ds_call_end(DsCall *call)
{
  if (!call->capture)
    return;

  int saved = errno;
  ds_capture_lock();
  if (call->capture == capture.serial) {
    DsRole role = call->function->role;
    bool asks_gl =
        role != DS_ROLE_PRESENT && role != DS_ROLE_MAKE_CURRENT && role != DS_ROLE_GET_ERROR;
    GLenum error = asks_gl ? ds_guard_take_error() : GL_NO_ERROR;
    ds_calls_add(call, error);

    /* An open event holds the lock, so it is this thread's. */
    if (ds_event_is_open() && ds_thread.context->in_begin) {
      ds_event_add_immediate(call);
    } else if (ds_event_is_open()) {
      ds_event_end(call, ds_calls_count(), error);
      ds_calls_flush_if_due();
      ds_capture_unlock();
    }
  }
  ds_thread.call = NULL;
  ds_capture_unlock();
  errno = saved;
}

void
ds_capture_add_delimiter(const DsCall *call)
{
  ds_capture_lock();
  if (capture.serial && !is_for_another_surface(call) && !ds_event_is_open()) {
    begin_event(call, DS_ROLE_DELIMITER);
    ds_event_end(call, ds_calls_count(), GL_NO_ERROR);
  }
  ds_capture_unlock();
}
