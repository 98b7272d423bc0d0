/* Events: takes a snapshot before each, reads its outputs after, and sends its record. */
#pragma once

#include "remote/agent/capture/ds-request.h"
#include "remote/agent/gl/ds-function.h"

/* Around the driver's call. One event is open at a time, from glBegin to glEnd in immediate mode.
 */
void ds_event_begin(const DsCall *call, DsRole role, DsLevel level, bool in_range);
void ds_event_add_immediate(const DsCall *call);
void ds_event_end(const DsCall *call, unsigned call_index, GLenum error);
bool ds_event_is_open(void);

/* For an event of another surface's frame: what it writes must be read again. */
void ds_event_skip(const DsCall *call);

/* Reads what this context's last pass left for its end. */
void ds_events_settle(void);

/* Before images are given new storage, or are deleted. */
void ds_events_before_storage(bool redefines);

unsigned ds_events_count(void);

/* Sends what is held back, with no GL call. An event still open is given `call_index`. */
void ds_events_end(unsigned call_index);
void ds_events_clear(void);
