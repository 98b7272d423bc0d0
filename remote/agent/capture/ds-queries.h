/* The agent's GL queries. They yield to the program's: a target that it has active is left out. */
#pragma once

#include "model/codec/ds-buffer.h"

/* Starts counting the samples and pipeline work of one draw. */
void ds_queries_begin(void);

/* Writes `statistics`, if there are any. True only if it is certain that no sample passed. */
bool ds_queries_end(DsBuffer *out);
