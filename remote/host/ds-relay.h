/* Carries a launched program's standard output and error to the log of a run, and to the host. */
#pragma once

#include "model/ds-recorder.h"
#include "model/ds-target.h"

G_BEGIN_DECLS

typedef struct _DsRelay DsRelay;

/* Sets `outputs` to a pipe for each stream, which the caller closes. A thread reads until then. */
DsRelay *ds_relay_new(int outputs[2], DsRecorder *recorder, GError **error);

/* Lines wait for the first run, and then go to the latest. */
void ds_relay_set_run(DsRelay *self, guint run);

/* Emits the target's "output" for what has arrived. FALSE once both streams have closed. */
gboolean ds_relay_deliver(DsRelay *self, DsTarget *target);

/* Takes what is in the pipes now, and no more. A program that lives on can still write to them. */
void ds_relay_stop(DsRelay *self);
void ds_relay_free(DsRelay *self);

G_END_DECLS
