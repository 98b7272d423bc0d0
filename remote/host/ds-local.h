/* Programs on this machine: listing those that have the agent, attaching to one, launching one. */
#pragma once

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

/* DsProgram, by pid. Each is asked whether it is alive, so call this off the main thread. */
GPtrArray *ds_local_list_programs(GCancellable *cancellable, GError **error);

/* Both return at once, and later failures come with the target's "ended" signal. `plan` is copied,
 * and may be NULL. Each process of a launch that uses GL becomes a run of its own. */
DsTarget *ds_local_launch(const DsCommandLine *command, const DsTargetPlan *plan,
                          DsRecorder *recorder, GError **error);
DsTarget *ds_local_attach(int pid, const DsTargetPlan *plan, DsRecorder *recorder, GError **error);

/* Replaces this process with the program, the agent loaded. `listen` is a numeric address, or NULL
 * for loopback. Returns only on failure. */
void ds_local_exec(const char *const *argv, const char *listen, GError **error);

G_END_DECLS
