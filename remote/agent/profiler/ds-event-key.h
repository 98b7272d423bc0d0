/* What identifies an event from one frame to the next. Each thread keeps its own trail of calls. */
#pragma once

#include "model/codec/ds-join.h"
#include "remote/agent/gl/ds-function.h"

/* Adds a call that is no event to the trail. `frame` differs from one frame to the next. */
void ds_event_key_follow(const DsCall *call, unsigned frame);

/* Before an event is made: returns its key, and starts a new trail. */
DsEventKey ds_event_key_take(const DsCall *call, unsigned frame);
