/* Every span is fenced, and timestamps are taken inside the fences. So each frame checks its own
 * timers against the wall clock, and has the fenced times to fall back on. */
#include "remote/agent/profiler/ds-stopwatch.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/capture/ds-guard.h"
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/hardware/ds-hardware.h"
#include "remote/agent/profiler/ds-event-key.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define CHECK_MARGIN_SECONDS 0.002
#define ROUND_TRIP_SECONDS 0.0005 /* what a fence may cost with no work behind it */

static struct {
  DsStopwatchFrame frame;
  _Atomic DsStopwatchMode mode;
  atomic_uint serial;            /* 0 while stopped */
  double timed, waited, elapsed; /* totals over the spans that have timestamps */
} watch;

static _Thread_local struct {
  const DsCall *call; /* the outermost in progress */
  bool in_event;      /* it holds the capture lock meanwhile, except through a present */
  bool is_present, is_counting;
  double event_began;
  uint32_t event;

  unsigned serial; /* of the frame that its open span belongs to; 0 if none is open */
  uint32_t span;
  DsRole role;
  double span_began, in_calls;
} here __attribute__((tls_model("initial-exec")));

void
ds_stopwatch_start(DsStopwatchMode mode, unsigned serial)
{
  ds_stopwatch_clear();
  watch.mode = mode;
  watch.serial = serial;
  ds_detour_set(DS_DETOUR_PROFILE, true);
}

void
ds_stopwatch_clear(void)
{
  ds_detour_set(DS_DETOUR_PROFILE, false);
  watch.serial = 0;
  watch.timed = watch.waited = watch.elapsed = 0;
  watch.frame.timer_fault = NULL;
  ds_buffer_clear(&watch.frame.keys);
  ds_buffer_clear(&watch.frame.span_ids);
  ds_buffer_clear(&watch.frame.spans);
  ds_buffer_clear(&watch.frame.counts);
}

/* A finish would lose what a pass keeps in pixel local storage. */
static bool
can_fence(void)
{
  return ds_can_inspect() &&
         !(HAS(PIXEL_LOCAL_STORAGE) && GL.IsEnabled(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT));
}

static void
distrust_timers(const char *why)
{
  if (!watch.frame.timer_fault)
    watch.frame.timer_fault = why;
}

static void
open_span(DsRole role)
{
  const DsGpuTiming *timing = &ds_thread.context->timing;
  DsStopwatchSpan span = {NAN, NAN};

  here.span = (uint32_t)(watch.frame.spans.length / sizeof span);
  ds_buffer_append(&watch.frame.spans, &span, sizeof span);
  if (watch.mode == DS_STOPWATCH_COUNTERS || watch.frame.spans.failed ||
      (!can_fence() && role != DS_ROLE_PRESENT))
    return;

  here.serial = watch.serial;
  here.role = role;
  here.in_calls = 0;
  if (can_fence())
    GL.Finish();
  here.span_began = ds_now();
  if (role == DS_ROLE_PRESENT)
    return;
  if (timing->is_software) {
    distrust_timers(N_("A software renderer's timers cover only a part of its work."));
  } else if (timing->method == DS_TIMING_FENCED) {
    distrust_timers(N_("The driver has no timestamps that agree with the wall clock."));
  } else {
    ds_guard_enter();
    ds_ring_clear(DS_RING_SPAN);
    ds_ring_begin(DS_RING_SPAN);
    ds_guard_leave();
  }
}

static double
read_timer(void)
{
  DsQueryResults results = {0};

  ds_guard_enter();
  ds_ring_assign(DS_RING_SPAN, 1);
  bool known = ds_ring_take(DS_RING_SPAN, true, &results) && results.known[0] && results.known[1];
  if (ds_ring_was_disjoint())
    distrust_timers(N_("The GPU's clock was disjoint."));
  ds_guard_leave();
  if (known && (!results.values[0] || results.values[1] < results.values[0]))
    distrust_timers(N_("The driver's timestamps were zero or ran backwards."));
  return known ? (double)(results.values[1] - results.values[0]) / 1e9 : NAN;
}

static void
wait_for_span(DsStopwatchSpan *span)
{
  bool stamped = ds_thread.context->queries.rings[DS_RING_SPAN].open;
  if (stamped) {
    ds_guard_enter();
    ds_ring_end(DS_RING_SPAN);
    ds_guard_leave();
  }
  double began = ds_now();
  GL.Finish();
  double now = ds_now();

  span->fenced = here.in_calls + now - began;
  span->timer = stamped ? read_timer() : NAN;
  if (!isnan(span->timer)) {
    watch.timed += span->timer;
    watch.waited += DS_MAX(now - began - ROUND_TRIP_SECONDS, 0);
    watch.elapsed += now - here.span_began;
  }
}

static void
close_span(void)
{
  if (!here.serial)
    return;
  ds_capture_lock();
  if (here.serial == watch.serial) {
    DsStopwatchSpan *span = (DsStopwatchSpan *)watch.frame.spans.data + here.span;
    if (here.role == DS_ROLE_PRESENT)
      span->fenced = span->timer = here.in_calls;
    else if (can_fence())
      wait_for_span(span);
  }
  here.serial = 0;
  ds_capture_unlock();
}

void
ds_stopwatch_leave_context(void)
{
  close_span();
}

static void
add_count(int counter, double value, void *data)
{
  DsStopwatchCount count = {here.event, counter, value};
  ds_buffer_append(&watch.frame.counts, &count, sizeof count);
}

/* A display list may hold queries of the program's own. */
static void
begin_counting(DsRole role)
{
  here.is_counting = (role <= DS_ROLE_BEGIN || role == DS_ROLE_DISPATCH) && can_fence();
  if (!here.is_counting)
    return;
  ds_guard_enter();
  ds_queries_begin();
  ds_monitors_begin_draw();
  ds_guard_leave();
}

static void
end_counting(void)
{
  int64_t statistics[DS_N_DRAW_STATISTICS];

  ds_guard_enter();
  ds_monitors_end_draw(add_count, NULL);
  ds_queries_read(statistics);
  ds_guard_leave();
  for (int i = 0; i < DS_N_DRAW_STATISTICS; i++)
    if (statistics[i] >= 0)
      add_count(DS_MAX_COUNTERS + i, (double)statistics[i], NULL);
  here.is_counting = false;
}

/* As a capture's events are divided into passes: a transfer joins whichever it falls in. */
static bool
continues_span(DsRole role)
{
  if (role == DS_ROLE_PRESENT || role == DS_ROLE_DISPATCH)
    return role == here.role;
  return role > DS_ROLE_BLIT || here.role <= DS_ROLE_BLIT;
}

static void
begin_event(const DsCall *call)
{
  DsRole role = call->function->role;
  DsEventKey key = ds_event_key_take(call, watch.serial);

  if (here.serial != watch.serial || !continues_span(role))
    close_span();
  if (!here.serial)
    open_span(role);
  here.event = (uint32_t)(watch.frame.keys.length / sizeof key);
  ds_buffer_append(&watch.frame.keys, &key, sizeof key);
  ds_buffer_append(&watch.frame.span_ids, &here.span, sizeof here.span);
  if (watch.mode == DS_STOPWATCH_COUNTERS)
    begin_counting(role);
  here.in_event = true;
  here.is_present = role == DS_ROLE_PRESENT;
  here.event_began = ds_now();
}

static void
end_event(void)
{
  here.in_calls += ds_now() - here.event_began;
  here.in_event = false;
  if (here.is_counting)
    end_counting();
  if (here.is_present || watch.mode == DS_STOPWATCH_DRAWS)
    close_span();
  if (!here.is_present)
    ds_capture_unlock();
}

/* It changes the target, or waits for the GPU in a call that would not be counted. */
static bool
ends_pass(const DsFunction *function)
{
  return function->role == DS_ROLE_FINISH || function->role == DS_ROLE_FLUSH ||
         function->role == DS_ROLE_QUERY_RESULT || strstr(function->name, "ClientWaitSync") ||
         (strstr(function->name, "Framebuffer") && !ds_starts_with(function->name, "glGet") &&
          !ds_starts_with(function->name, "glCheck"));
}

void
ds_stopwatch_call_begin(const DsCall *call)
{
  if (here.call)
    return;

  int saved = errno;
  here.call = call;
  if (here.in_event)
    return;
  if (ds_role_is_event(call->function->role)) {
    ds_capture_lock();
    if (watch.serial)
      begin_event(call);
    if (!here.in_event || here.is_present)
      ds_capture_unlock();
  } else {
    ds_event_key_follow(call, watch.serial);
    if (here.serial && ends_pass(call->function))
      close_span();
  }
  errno = saved;
}

void
ds_stopwatch_call_end(const DsCall *call)
{
  if (here.call != call)
    return;

  int saved = errno;
  here.call = NULL;
  if (here.in_event && (here.is_present || !ds_thread.context->in_begin))
    end_event();
  errno = saved;
}

const DsStopwatchFrame *
ds_stopwatch_stop(void)
{
  const DsStopwatchFrame *frame = &watch.frame;

  /* The program has presented between glBegin and glEnd. */
  if (here.in_event)
    end_event();
  close_span();
  ds_detour_set(DS_DETOUR_PROFILE, false);
  watch.serial = 0;
  if (watch.timed <= 0)
    distrust_timers(N_("The driver's timestamps stood still."));
  if (watch.timed > 1.5 * watch.elapsed + CHECK_MARGIN_SECONDS ||
      (watch.waited > CHECK_MARGIN_SECONDS && watch.timed < watch.waited / 4))
    distrust_timers(N_("The driver's timestamps disagreed with the wall clock."));
  return frame->keys.failed || frame->span_ids.failed || frame->spans.failed || frame->counts.failed
             ? NULL
             : frame;
}
