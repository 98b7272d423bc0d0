/* Opening TCP connections, and stand-ins for them. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Tries each address of the host, with no proxy. The result has no timeout. */
GSocketConnection *ds_tcp_open(const char *host, int port, int timeout, GCancellable *cancellable,
                               GError **error);

/* One end of a new pair of sockets. The caller closes `other`. */
GSocketConnection *ds_socket_pair(int *other, GError **error);

G_END_DECLS
