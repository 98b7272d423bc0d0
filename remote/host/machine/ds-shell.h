/* The little that a transport must supply for a Linux machine with a POSIX shell. Listing,
 * launching and cleaning up are written over it, in ds_shell_machine_new(). */
#pragma once

#include "remote/host/machine/ds-machine.h"

G_BEGIN_DECLS

#define DS_TYPE_SHELL (ds_shell_get_type())
G_DECLARE_INTERFACE(DsShell, ds_shell, DS, SHELL, GObject)

/* All block, may be called from several threads at once, give up on a silent peer, and first
 * restore the connection if it was lost. Streams are sockets, so that they can be given a timeout.
 * Closing one hangs up; none is ever half-closed. */
struct _DsShellInterface {
  GTypeInterface parent;

  /* Starts `command`, a few plain words, with no terminal. The stream is its standard input and
   * output, byte for byte; standard error may be mixed in or dropped. */
  GSocketConnection *(*open_command)(DsShell *self, const char *command, GCancellable *cancellable,
                                     GError **error);

  /* Connects to a TCP port, from the machine itself. `host` is a numeric address. */
  GSocketConnection *(*open_port)(DsShell *self, const char *host, int port,
                                  GCancellable *cancellable, GError **error);

  /* Writes a new file, at an absolute path in a folder that exists. If this is NULL or fails, the
   * file goes through the shell. */
  gboolean (*upload)(DsShell *self, GBytes *contents, const char *path, GCancellable *cancellable,
                     GError **error);
};

/* Takes a reference to `shell`, and does not block. */
DsMachine *ds_shell_machine_new(DsShell *shell, const DsAddress *address,
                                const DsConnectOptions *options);

G_END_DECLS
