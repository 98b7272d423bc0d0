/* The values that are reported for every frame. */
#pragma once

#include "remote/agent/track/ds-objects.h"

/* Sends the COUNTERS record. */
void ds_counters_announce(void);

/* Sets one of the program's own counters for the current frame. */
void ds_counters_publish(const char *id, const char *unit, double value);

/* Appends the `values` of a FRAME record, and starts the next frame's. `milliseconds` may be NaN.
 */
void ds_counters_sample(DsBuffer *out, double milliseconds, const DsTally *work);
