/* The GPU's time for each frame: by timestamps where they prove true, and otherwise by fences. */
#include "remote/agent/capture/ds-capture.h"
#include "remote/agent/counters/ds-catalogue.h"
#include "remote/agent/counters/ds-clock.h"
#include "remote/agent/link/ds-log.h"
#include "remote/agent/track/ds-count.h"

#include <string.h>

#define CHECKED_FRAMES 4
#define FAILURES_TO_DISTRUST 3
#define CHECK_MARGIN_SECONDS 0.002

static const char *const software_renderers[] = {"llvmpipe", "softpipe", "swrast", "SwiftShader"};

static void
define_counters(const DsGpuTiming *timing)
{
  for (int index = DS_COUNTER_GPU_TIME; index <= DS_COUNTER_GPU_IDLE_TIME; index++) {
    DsCounterRow row = ds_counter_table[index];
    if (timing->method == DS_TIMING_FENCED) {
      row.source = "fenced wall time";
      row.figure = DS_FIGURE_APPROXIMATE;
      /* A software renderer waits at these points anyway. A real GPU would be held up. */
      row.costly = !timing->is_software;
    }
    ds_counters_define(&ds_gpu_time_source, &row);
  }
}

static void
fall_back(DsGpuTiming *timing, const char *why)
{
  timing->method = DS_TIMING_FENCED;
  define_counters(timing);
  if (!timing->is_software)
    ds_log(DS_LOG_WARNING,
           "%s GPU time is fenced instead, which holds the program up, so it is measured only "
           "while it is chosen.",
           why);
}

static void
discover(void)
{
  DsGpuTiming *timing = &ds_thread.context->timing;
  const char *renderer = (const char *)GL.GetString(GL_RENDERER);
  for (size_t i = 0; renderer && i < DS_COUNT_OF(software_renderers); i++)
    timing->is_software |= strstr(renderer, software_renderers[i]) != NULL;

  /* A software renderer's timers cover one tile, so they can pass the check in a light frame. */
  if (timing->is_software || !ds_ring_has_timestamps())
    fall_back(timing, N_("The driver has no timestamps."));
  else
    define_counters(timing);
}

static double
finish(void)
{
  double began = ds_now();
  GL.Finish();
  ds_wait_end(began, true);
  return ds_now() - began;
}

static void
fence(void)
{
  DsContext *context = ds_thread.context;
  uint64_t events = ds_tally_events(&context->tally);
  if (events != context->timing.fenced_events && ds_can_inspect() && !ds_is_capturing())
    finish();
  context->timing.fenced_events = events;
}

void
ds_gpu_time_fence(void)
{
  if (ds_thread.context->timing.fences_frame)
    fence();
}

/* A software renderer waits for one pass inside some call of the next, where it would pass for
 * the program's own time. */
void
ds_gpu_time_fence_pass(GLenum target)
{
  if (target != GL_READ_FRAMEBUFFER)
    fence();
}

static void
begin(void)
{
  DsGpuTiming *timing = &ds_thread.context->timing;
  timing->fences_frame = timing->method == DS_TIMING_FENCED;
  timing->fences_passes = timing->fences_frame && timing->is_software;
  if (timing->method == DS_TIMING_CHECKING) {
    finish();
    timing->check_began = ds_now();
  }
  if (timing->method != DS_TIMING_FENCED)
    ds_ring_begin(DS_RING_TIMESTAMPS);
  timing->waited = 0;
}

static void
end(void)
{
  DsGpuTiming *timing = &ds_thread.context->timing;
  timing->fences_frame = timing->fences_passes = false;
  ds_ring_end(DS_RING_TIMESTAMPS);
  if (timing->method == DS_TIMING_CHECKING) {
    timing->check_wait = finish();
    timing->check_span = ds_now() - timing->check_began;
  }
}

/* Why a pair of timestamps cannot be believed, or NULL. */
static const char *
find_fault(DsGpuTiming *timing, const DsQueryResults *results)
{
  uint64_t before = results->values[0], after = results->values[1];
  uint64_t previous = timing->last_timestamp;
  timing->last_timestamp = after;
  if (!before || !after)
    return N_("The driver's timestamps were zero.");
  if (after < before || before < previous)
    return N_("The driver's timestamps ran backwards.");
  if (after == before)
    return N_("The driver's timestamps stood still.");
  if (timing->method != DS_TIMING_CHECKING)
    return NULL;

  double seconds = (double)(after - before) / 1e9;
  if (seconds > 1.5 * timing->check_span + CHECK_MARGIN_SECONDS ||
      (timing->check_wait > CHECK_MARGIN_SECONDS && seconds < timing->check_wait / 4))
    return N_("The driver's timestamps disagreed with the wall clock.");
  return NULL;
}

static void
judge(DsGpuTiming *timing, const char *fault)
{
  timing->failures += fault != NULL;
  if (fault && timing->failures == FAILURES_TO_DISTRUST)
    fall_back(timing, fault);
  else if (++timing->checks == CHECKED_FRAMES)
    timing->method = DS_TIMING_TIMERS;
}

static void
deliver(DsGpuTiming *timing, const DsQueryResults *results)
{
  const char *fault = N_("The GPU's clock was disjoint.");
  /* A jump spoils every frame that was under way. */
  if (ds_ring_was_disjoint()) {
    timing->disjoint_through = timing->newest_sample;
    timing->last_timestamp = 0;
  }
  if (results->sample > timing->disjoint_through)
    fault = find_fault(timing, results);

  if (fault)
    ds_log(DS_LOG_WARNING, "%s A frame's GPU time was dropped.", fault);
  else
    ds_counters_set(results->sample, DS_COUNTER_GPU_TIME,
                    (double)(results->values[1] - results->values[0]) / 1e6);
  if (timing->method == DS_TIMING_CHECKING)
    judge(timing, fault);
}

static uint64_t
collect(uint64_t sample, bool wait)
{
  DsGpuTiming *timing = &ds_thread.context->timing;
  if (timing->method == DS_TIMING_FENCED) {
    ds_counters_set(sample, DS_COUNTER_GPU_TIME, timing->waited * 1000);
    return 0;
  }

  timing->newest_sample = DS_MAX(timing->newest_sample, sample);
  ds_ring_assign(DS_RING_TIMESTAMPS, sample);
  for (DsQueryResults results;
       ds_ring_take(DS_RING_TIMESTAMPS, wait || timing->method == DS_TIMING_CHECKING, &results);)
    if (results.known[0] && results.known[1])
      deliver(timing, &results);
  return ds_ring_oldest(DS_RING_TIMESTAMPS);
}

static void
stop(void)
{
  ds_ring_clear(DS_RING_TIMESTAMPS);
}

const DsCounterSource ds_gpu_time_source = {
    .discover = discover, .begin = begin, .end = end, .collect = collect, .stop = stop};
