/* A conversation with one `sh` on another machine. Commands travel on its standard input, so
 * neither the user's login shell nor the list of processes sees them. */
#pragma once

#include "remote/host/machine/ds-shell.h"

G_BEGIN_DECLS

typedef struct _DsScript DsScript;

/* Every function blocks, for at most `timeout` seconds without progress. After a failure, the
 * conversation is of no more use. */
DsScript *ds_script_open(DsShell *shell, int timeout, GCancellable *cancellable, GError **error);
void ds_script_free(DsScript *self);

/* Returns what the commands wrote to standard output, byte for byte. They must not exit. */
GString *ds_script_run(DsScript *self, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* These two end the conversation. The first returns the stream of `commands`, which must write
 * nothing before they are written to. */
GSocketConnection *ds_script_become(DsScript *self, const char *commands, GError **error);
gboolean ds_script_upload(DsScript *self, GBytes *contents, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DsScript, ds_script_free)

G_END_DECLS
