/* Follows a frame's calls, and notices those that set state to the value that it already had. */
#pragma once

#include "model/ds-value.h"

/* It knows only what the frame itself has set, and forgets whatever a call it does not follow may
 * have changed: it can miss a redundant call, but flags none that is needed. */
typedef struct _DsRedundancy DsRedundancy;

DsRedundancy *ds_redundancy_new(void);
void ds_redundancy_free(DsRedundancy *self);

/* Takes the calls in order. Returns the number of the call that makes this one redundant, or 0. */
guint ds_redundancy_add(DsRedundancy *self, guint number, DsValue *call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsRedundancy, ds_redundancy_free)
