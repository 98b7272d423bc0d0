/* The GPU's own counters, from whichever of its driver's interfaces the target has. */
#pragma once

#include "remote/agent/counters/ds-counters.h"

/* Counted by the GPU around each frame's commands, through a GL extension. */
extern const DsCounterSource ds_monitor_source;

/* Read from the kernel or a vendor's library, on a thread of their own. */
extern const DsCounterSource ds_probe_source;

/* Before the program makes a performance monitor or query. The hardware is its own from then on. */
void ds_monitors_yield(void);

/* For the profiler, inside the guard, in a frame that the source does not measure: counts the
 * chosen counters over one draw, waits for the GPU, and gives each value with its counter's index.
 */
typedef void (*DsCountFunc)(int counter, double value, void *data);
void ds_monitors_begin_draw(void);
void ds_monitors_end_draw(DsCountFunc func, void *data);

void ds_probes_after_fork(void);
