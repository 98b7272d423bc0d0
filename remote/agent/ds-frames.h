/* The frame clock: numbers and reports frames, and starts the captures that have been asked for. */
#pragma once

#include "remote/agent/capture/ds-request.h"
#include "remote/agent/ds-context.h"

/* Reporting begins with the next whole frame. `limit` may be 0. */
void ds_frames_start(uint64_t limit);

/* For a process that waits for its host: once that has said START, begins frame 1 and is true. */
bool ds_frames_begin_now(void);
void ds_frames_stop(void);
bool ds_frames_has_host(void);

/* The number of the frame in progress, or 0 while none is reported. */
uint64_t ds_frames_current(void);

/* Seconds since frame 1 began, or 0 while none is reported. */
double ds_frames_elapsed(void);

bool ds_frames_request(const DsRequest *request);
void ds_frames_forget_requests(void);

/* Whether a capture has yet to begin in one of the next `count` frames. */
bool ds_frames_has_request_within(uint64_t count);

/* Ends a frame of `surface`, from the thread that drew it. */
void ds_frames_end(DsSurface *surface);

/* Ends the last frame, if it has any event. True if a host is still listening. */
bool ds_frames_end_at_exit(void);

void ds_frames_after_fork(void);
