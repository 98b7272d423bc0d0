/* One login to a host, through libssh2 or the system's `ssh`. Each is a DsShell that is not
 * restored once it is lost. */
#pragma once

#include "remote/host/machine/ds-shell.h"
#include "remote/host/ssh/ds-ssh-config.h"

G_BEGIN_DECLS

typedef struct {
  DsShell *(*log_in)(DsSshConfig *config, GCancellable *cancellable, GError **error);
  gboolean (*is_alive)(DsShell *shell);
} DsSshClient;

/* It fails with G_IO_ERROR_NOT_SUPPORTED where the other may succeed. */
extern const DsSshClient ds_ssh_library_client;
extern const DsSshClient ds_ssh_system_client;

G_END_DECLS
