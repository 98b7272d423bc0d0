/* What the counters keep in each context and surface. It starts out zeroed. */
#pragma once

#include "remote/agent/ds-gl-api.h"
#include "remote/agent/util/ds-util.h"

#include <stdatomic.h>

/* Each mask has a bit for each source. */
typedef struct {
  bool discovered;
  unsigned running, open, ended;
} DsSourceState;

typedef enum {
  DS_TIMING_CHECKING,
  DS_TIMING_TIMERS,
  DS_TIMING_FENCED
} DsTimingMethod;

typedef struct {
  DsTimingMethod method;
  bool is_software;
  bool fences_frame, fences_passes;
  uint64_t fenced_events; /* the context's count of events at the last fence */
  double waited;          /* seconds that this frame has waited for the GPU */

  unsigned checks, failures;
  double check_began, check_span, check_wait;
  uint64_t last_timestamp;
  uint64_t newest_sample, disjoint_through;
} DsGpuTiming;

typedef struct {
  double read_at;
  double used, free, system_free;
} DsVideoMemory;

typedef struct {
  bool following; /* a host is listening, whether or not the callback could be installed */
  bool installed;
  bool program_enabled;
  GLDEBUGPROC program_callback;
  const void *program_data;
  atomic_bool error_told; /* a message has already described the pending error */
} DsDebugOutput;

/* A thread's clock when it last ended a frame of a surface. */
typedef struct {
  unsigned thread;
  unsigned setting; /* counts the changes to what is timed */
  double waiting, driver;
} DsClockMark;
