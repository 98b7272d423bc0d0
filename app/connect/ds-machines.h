/* How the window connects to machines, what it calls them, and which it remembers. */
#pragma once

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

/* Blocks. Questions are put in dialogs, and a lost link is tried until the user stops it. `token`
 * may be NULL. */
DsMachine *ds_machines_connect(const char *address, const char *token, GCancellable *cancellable,
                               GError **error);

/* An address without its scheme. */
const char *ds_machines_shorten(const char *address);

/* NULL for this machine, which `machine` may stand for by being NULL. */
const char *ds_machines_get_remote_name(DsMachine *machine);

/* Only addresses are kept, the latest first: never a token or a password. */
GStrv ds_machines_dup_remembered(void);
void ds_machines_remember(const char *address);
void ds_machines_forget(const char *address);

G_END_DECLS
