/* The images that an event can write, and reading what it did to them. */
#pragma once

#include "remote/agent/capture/ds-snapshot.h"

void ds_outputs_write(DsBuffer *out, const DsOutputs *outputs);
void ds_outputs_mark_stale(const DsOutputs *outputs);
bool ds_outputs_are_same(const DsOutputs *a, const DsOutputs *b);

/* Whether their pass lives in tile memory, where any read could lose data. */
bool ds_outputs_are_fragile(const DsOutputs *outputs);

/* Whether single samples of any are read only at the end of the pass. */
bool ds_outputs_defer_samples(const DsOutputs *outputs);

/* Records what an event did. `passed` counts its samples, and is -1 if that is not known. False if
 * `changes` could not be measured. */
bool ds_outputs_record(DsSnapshot *snapshot, unsigned event, int64_t passed, DsChanges *changes);

/* Records what was left for the end of a pass: single samples, and if `deferred` everything. */
void ds_outputs_end_pass(const DsOutputs *outputs, unsigned event, bool deferred);
