/* Reads the states of a capture's events on other threads, ahead of one that takes them in order.
 */
#pragma once

#include "model/ds-capture.h"

typedef struct _DsStateQueue DsStateQueue;

DsStateQueue *ds_state_queue_new(DsCapture *capture);
/* The state of the next event, from the first; it lasts until the next call. Blocks. */
DsValue *ds_state_queue_take(DsStateQueue *self, GError **error);
void ds_state_queue_free(DsStateQueue *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsStateQueue, ds_state_queue_free)
