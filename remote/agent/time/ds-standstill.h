/* Finds out whether a paused program's frame really stands still, by comparing its pixels. */
#pragma once

#include "remote/agent/ds-context.h"
#include "remote/agent/time/ds-creep.h"

/* Before a present of a paused program. Now and then it reads the window, in consecutive frames,
 * and is then true. */
bool ds_standstill_look(const DsSurface *surface);

/* The caller keeps these three from running at once. */
void ds_standstill_restart(void);

/* True if there is now something else to say. */
bool ds_standstill_end_frame(DsCreep creep);

/* Adds the fields of a report. */
void ds_standstill_describe(DsBuffer *out);
