#include "remote/agent/counters/ds-clock.h"

#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/profiler/ds-stopwatch.h"

#include <math.h>

atomic_uint ds_detours;

static atomic_bool timing_waits;
static atomic_uint setting;

static _Thread_local struct {
  double waiting, driver;
  DsClockMark last_frame_end;
} spent __attribute__((tls_model("initial-exec")));

void
ds_detour_set(DsDetour detour, bool on)
{
  if (on)
    ds_detours |= detour;
  else
    ds_detours &= ~(unsigned)detour;
}

/* The clock less the waits stands still during a wait, so no call counts as both. */
double
ds_detour_begin(DsCall *call)
{
  if (ds_is_profiling())
    ds_stopwatch_call_begin(call);
  if (!ds_is_capturing())
    return ds_detours & DS_DETOUR_TIMING ? ds_now() - spent.waiting : 0;
  ds_call_begin(call);
  return 0;
}

void
ds_detour_end(DsCall *call, double began)
{
  ds_stopwatch_call_end(call);
  if (began != 0)
    spent.driver += ds_now() - spent.waiting - began;
  else
    ds_call_end(call);
}

double
ds_wait_begin(void)
{
  return timing_waits ? ds_now() : 0;
}

void
ds_wait_end(double began, bool for_gpu)
{
  if (began == 0)
    return;
  double seconds = ds_now() - began;
  spent.waiting += seconds;
  if (for_gpu && ds_thread.context->usable)
    ds_thread.context->timing.waited += seconds;
}

void
ds_clock_set(bool waits, bool calls)
{
  timing_waits = waits;
  if (calls != ((ds_detours & DS_DETOUR_TIMING) != 0)) {
    ds_detour_set(DS_DETOUR_TIMING, calls);
    setting++;
  }
}

DsClockSpan
ds_clock_take_span(DsClockMark *mark)
{
  DsClockMark now = {ds_thread_id(), setting, spent.waiting, spent.driver};
  /* A surface that is new to this thread has its time from the thread's last frame. */
  DsClockMark from = mark->thread == now.thread ? *mark : spent.last_frame_end;
  *mark = spent.last_frame_end = now;

  /* Timing is switched on just after a frame's end, so one change leaves the next frame whole. */
  bool calls = ds_detours & DS_DETOUR_TIMING && now.setting - from.setting <= 1;
  return (DsClockSpan){now.waiting - from.waiting, calls ? now.driver - from.driver : NAN};
}
