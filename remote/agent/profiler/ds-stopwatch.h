/* Measures the events of one frame. All but the calls' own hooks need the capture lock. */
#pragma once

#include "model/codec/ds-join.h"
#include "remote/agent/ds-context.h"

typedef enum {
  DS_STOPWATCH_DRAWS,    /* each event alone */
  DS_STOPWATCH_PASSES,   /* each run of events on one framebuffer */
  DS_STOPWATCH_COUNTERS, /* what the GPU counts for each draw */
} DsStopwatchMode;

/* Events that were measured together. Times are in seconds, and NaN where they were not taken. */
typedef struct {
  double fenced; /* in their calls, and waiting for the GPU afterwards */
  double timer;  /* between the GPU's timestamps */
} DsStopwatchSpan;

typedef struct {
  uint32_t event; /* a position among the frame's events */
  int counter;    /* an index into the catalogue, or DS_MAX_COUNTERS plus a draw statistic */
  double value;
} DsStopwatchCount;

/* Arrays, which last until the stopwatch is started again or cleared. */
typedef struct {
  DsBuffer keys;           /* DsEventKey, for each event */
  DsBuffer span_ids;       /* uint32_t, for each event: a position in `spans` */
  DsBuffer spans;          /* DsStopwatchSpan */
  DsBuffer counts;         /* DsStopwatchCount */
  const char *timer_fault; /* why the timers are not to be believed, or NULL */
} DsStopwatchFrame;

/* At the start of a frame, which `serial` tells from the others. */
void ds_stopwatch_start(DsStopwatchMode mode, unsigned serial);

/* At its end. NULL if memory ran out. */
const DsStopwatchFrame *ds_stopwatch_stop(void);
void ds_stopwatch_clear(void);

/* Around every call while DS_DETOUR_PROFILE is set. The second does nothing without the first. */
void ds_stopwatch_call_begin(const DsCall *call);
void ds_stopwatch_call_end(const DsCall *call);

/* Before this thread's context stops being current. */
void ds_stopwatch_leave_context(void);
