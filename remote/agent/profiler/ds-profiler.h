/* The frame profiler: times the frames that follow a capture, and joins their events to its own. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/link/ds-topic.h"

extern const DsTopic ds_profile_topic;

/* The rest need the capture lock. */

/* For the capture in progress. `event` is the number of a call that is one, and otherwise 0. */
void ds_profiler_capture_began(void);
void ds_profiler_capture_call(const DsCall *call, unsigned event);
void ds_profiler_capture_ended(uint64_t frame, unsigned surface, bool complete);

/* Returns whether the frame was timed, which holds the program up. */
bool ds_profiler_end_frame(const DsSurface *surface);

/* Once it is settled whether the next frame is captured. */
void ds_profiler_begin_frame(void);

/* Says which captures will get no costs, as the program exits. */
void ds_profiler_end_at_exit(void);

/* Whether a capture still waits for its costs. */
bool ds_profiler_is_busy(void);
