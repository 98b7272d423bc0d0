/* Carries a launched program's standard output and error to the log of a run, and to the host. */
#pragma once

#include "model/ds-recorder.h"
#include "model/ds-target.h"

G_BEGIN_DECLS

typedef struct _DsRelay DsRelay;

/* Gives the launcher a pipe for each stream. A thread reads them until they close. */
DsRelay *ds_relay_new(GSubprocessLauncher *launcher, DsRecorder *recorder, GError **error);

/* Lines wait for the first run, and then go to the latest. */
void ds_relay_set_run(DsRelay *self, guint run);

/* Emits the target's "output" for what has arrived. FALSE once both streams have closed. */
gboolean ds_relay_deliver(DsRelay *self, DsTarget *target);

/* Takes what is in the pipes now, and no more. A program that lives on can still write to them. */
void ds_relay_stop(DsRelay *self);
void ds_relay_free(DsRelay *self);

G_END_DECLS
