/* Time control: the topic "time", and what it does to the program's clock from frame to frame. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/link/ds-topic.h"

extern const DsTopic ds_time_topic;

/* False until time is first controlled. The program's clock functions are left alone until then. */
bool ds_time_needs_hooks(void);

/* As a frame ends, with no lock held. True if the frame was held up, so that its time means
 * nothing. */
bool ds_time_end_frame(void);

/* A host has asked for something that takes a frame, which a paused program may be slow to draw. */
void ds_time_nudge(void);

/* Stops the clock for the agent's own measurements, unreported, and lets a program that waits for
 * it go on at once. A fixed step goes on regardless. */
void ds_time_hold(bool hold);
bool ds_time_is_paused(void);

void ds_time_before_present(const DsSurface *surface);

void ds_time_after_fork(void);
