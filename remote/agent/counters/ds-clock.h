/* Where a thread's time goes: waiting, inside the driver, or neither. */
#pragma once

#include "remote/agent/ds-context.h"

#include <stdatomic.h>

/* Why calls take the long way through their wrappers, which test for all reasons at once. */
typedef enum {
  DS_DETOUR_CAPTURE = 1,
  DS_DETOUR_TIMING = 2,
  DS_DETOUR_HOOKS = 4,
  DS_DETOUR_PROFILE = 16
} DsDetour;

extern DS_HIDDEN atomic_uint ds_detours;

static inline bool
ds_has_detour(void)
{
  return __builtin_expect(atomic_load_explicit(&ds_detours, memory_order_relaxed) != 0, 0);
}

/* Whether this frame's events are being timed one by one, which holds the program up. */
static inline bool
ds_is_profiling(void)
{
  return atomic_load_explicit(&ds_detours, memory_order_relaxed) & DS_DETOUR_PROFILE;
}

void ds_detour_set(DsDetour detour, bool on);

/* Around a call that takes the long way. The first returns what the second takes. */
double ds_detour_begin(DsCall *call);
void ds_detour_end(DsCall *call, double began);

/* Around a wait, likewise. */
double ds_wait_begin(void);
void ds_wait_end(double began, bool for_gpu);

/* Switches the timing of waits, and that of every call, on or off. */
void ds_clock_set(bool waits, bool calls);

/* In seconds; NaN for what was not timed throughout. */
typedef struct {
  double waiting, driver;
} DsClockSpan;

/* What this thread has spent since `mark`, which moves to the present. */
DsClockSpan ds_clock_take_span(DsClockMark *mark);

/* ds-gpu-time.c: before the framebuffer changes, in a context whose passes are fenced. */
void ds_gpu_time_fence_pass(GLenum target);
