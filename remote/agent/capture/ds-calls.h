/* The list of every call in a captured frame, with its arguments decoded. */
#pragma once

#include "remote/agent/gl/ds-function.h"

void ds_calls_begin(void);
void ds_calls_clear(void);

void ds_calls_add(const DsCall *call, GLenum error);

/* For the call during which the program died: it has no result, and its pointers are not read. */
void ds_calls_add_unfinished(const DsCall *call);

unsigned ds_calls_count(void);

/* The name of the last call, or NULL. */
const char *ds_calls_last(void);

/* Calls are sent in batches, when enough have gathered or enough time has passed. */
void ds_calls_flush_if_due(void);
void ds_calls_flush(void);
