/* Runs the trials of a diagnosis in short blocks, in turn with the unchanged program, and
 * reports every round of them. The host draws the conclusions, and says when to stop. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/link/ds-topic.h"

extern const DsTopic ds_trials_topic;

/* With the capture lock held: whether this frame runs a trial, so that its time is not the
 * program's. */
bool ds_trials_is_changing(void);

/* With the capture lock held, once a frame has been reported. `disturbed` says that the agent held
 * it up. */
void ds_trials_end_frame(const DsSurface *surface, const DsTally *work, bool disturbed);
