/* Carries what Android's log has from an app's processes to the log of a run. */
#pragma once

#include "model/ds-recorder.h"

G_BEGIN_DECLS

/* For the main thread; nothing waits. */
typedef struct _DsLogcat DsLogcat;

DsLogcat *ds_logcat_new(const char *serial, DsRecorder *recorder);

/* Takes the process's lines from its start. They wait for the first run, and go to the latest. */
void ds_logcat_follow(DsLogcat *self, int pid);
void ds_logcat_set_run(DsLogcat *self, guint run);

/* Called often, until it returns TRUE: takes what the device has logged so far, and no more. */
gboolean ds_logcat_finish(DsLogcat *self);

/* Once finished: the line in which Android reported a crash, or NULL. */
const char *ds_logcat_get_crash(DsLogcat *self);

/* Once finished: the lines that found no run, or NULL. */
GBytes *ds_logcat_dup_unstored(DsLogcat *self);

/* It must have finished, or have followed nothing. */
void ds_logcat_free(DsLogcat *self);

G_END_DECLS
