/* A slower GPU: each present waits for as long as the GPU would still have been busy. */
#include "remote/agent/counters/ds-counters.h"
#include "remote/agent/experiments/ds-experiments-private.h"

#include <errno.h>

#define RECENT_FRAMES 4
#define MAX_WAIT_SECONDS 10.0

void
ds_pace_set_slowdown(double factor)
{
  static bool watching;
  if (watching != (factor > 1))
    ds_counters_watch(DS_WATCHER_EXPERIMENTS, factor > 1 ? "gpu_time" : NULL);
  watching = factor > 1;
}

static double
latest_gpu_seconds(const DsSurface *surface)
{
  float recent[RECENT_FRAMES];
  for (size_t i = ds_counters_recent(DS_COUNTER_GPU_TIME, surface->id, recent, RECENT_FRAMES); i--;)
    if (recent[i] >= 0)
      return recent[i] / 1000.0;
  return 0;
}

/* A fenced GPU takes turns with the CPU, so its extra time adds to the frame. One that is timed
 * works alongside, and only keeps the frame from being shorter than its own time. */
static void
slow_down(const DsSurface *surface, double factor)
{
  double busy = latest_gpu_seconds(surface);
  double seconds = ds_thread.context->timing.method == DS_TIMING_FENCED
                       ? (factor - 1) * busy
                       : surface->last_frame_end + factor * busy - ds_now();
  ds_sleep(DS_MIN(seconds, MAX_WAIT_SECONDS));
}

void
ds_experiments_pace(DsSurface *surface)
{
  int saved = errno;
  double factor = ds_running.slowdown;
  ds_window_set_vsync(surface, !DS_IS_ON(NO_VSYNC));
  if (factor > 1)
    slow_down(surface, factor);
  errno = saved;
}
