#include "remote/host/machine/ds-tcp.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

GSocketConnection *
ds_tcp_open(const char *host, int port, int timeout, GCancellable *cancellable, GError **error)
{
  g_autoptr(GSocketClient) client = g_socket_client_new();
  g_autoptr(GSocketConnectable) address = g_network_address_new(host, (guint16)port);

  g_socket_client_set_enable_proxy(client, FALSE);
  g_socket_client_set_timeout(client, (guint)timeout);
  GSocketConnection *connection = g_socket_client_connect(client, address, cancellable, error);
  if (connection) {
    GSocket *socket = g_socket_connection_get_socket(connection);
    g_socket_set_timeout(socket, 0);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
  }
  return connection;
}

GSocketConnection *
ds_socket_pair(int *other, GError **error)
{
  int fds[2];

  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) != 0) {
    int cause = errno;
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(cause), g_strerror(cause));
    return NULL;
  }
  g_autoptr(GSocket) socket = g_socket_new_from_fd(fds[0], error);
  if (!socket) {
    close(fds[0]);
    close(fds[1]);
    return NULL;
  }
  *other = fds[1];
  return g_socket_connection_factory_create_connection(socket);
}
