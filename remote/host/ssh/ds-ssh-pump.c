#include "config.h"

#include "remote/host/ssh/ds-ssh-pump.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#define BUFFER_SIZE ((gsize)128 << 10)
#define MAX_OUTGOING ((guint)256 << 10)

typedef struct {
  gsize start, end;
  char data[BUFFER_SIZE];
} Buffer;

typedef struct {
  LIBSSH2_CHANNEL *channel;
  int fd; /* -1 while the channel closes */
  Buffer down, up;
} Bridge;

struct _DsSshPump {
  DsSshSession *session;
  int wake;
  GPtrArray *bridges;
  /* libssh2 reads from the server only for a channel. This one is closed, and is there so that
   * keepalives are heard and answered while there is no other. */
  LIBSSH2_CHANNEL *idle;
};

static void
bridge_free(gpointer data)
{
  Bridge *bridge = data;

  if (bridge->fd >= 0)
    close(bridge->fd);
  g_free(bridge);
}

void
ds_ssh_pump_add(DsSshPump *self, LIBSSH2_CHANNEL *channel, int fd)
{
  Bridge *bridge = g_new0(Bridge, 1);

  bridge->channel = channel;
  bridge->fd = fd;
  g_ptr_array_add(self->bridges, bridge);
}

/* These return FALSE when the stream has ended. */
static gboolean
move_down(DsSshSession *session, Bridge *bridge)
{
  Buffer *buffer = &bridge->down;

  if (buffer->start == buffer->end) {
    gssize size = libssh2_channel_read(bridge->channel, buffer->data, sizeof buffer->data);
    if (size <= 0)
      return (size == 0 || size == LIBSSH2_ERROR_EAGAIN) && !libssh2_channel_eof(bridge->channel);
    buffer->start = 0;
    buffer->end = (gsize)size;
  }
  gssize sent = send(bridge->fd, buffer->data + buffer->start, buffer->end - buffer->start,
                     MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent < 0)
    return errno == EAGAIN || errno == EINTR;
  buffer->start += (gsize)sent;
  session->stirred = TRUE;
  return TRUE;
}

static gboolean
wants_input(const DsSshSession *session, const Bridge *bridge)
{
  return bridge->up.start == bridge->up.end && session->outgoing->len < MAX_OUTGOING;
}

static gboolean
move_up(DsSshSession *session, Bridge *bridge)
{
  Buffer *buffer = &bridge->up;

  if (wants_input(session, bridge)) {
    gssize size = recv(bridge->fd, buffer->data, sizeof buffer->data, MSG_DONTWAIT);
    if (size <= 0)
      return size < 0 && (errno == EAGAIN || errno == EINTR);
    buffer->start = 0;
    buffer->end = (gsize)size;
  }
  if (buffer->start == buffer->end)
    return TRUE;

  gssize sent = libssh2_channel_write(bridge->channel, buffer->data + buffer->start,
                                      buffer->end - buffer->start);
  /* A channel that takes no more may still have something to read. */
  if (sent < 0 && sent != LIBSSH2_ERROR_EAGAIN)
    buffer->start = buffer->end;
  if (sent > 0) {
    buffer->start += (gsize)sent;
    session->stirred = TRUE;
  }
  return TRUE;
}

static void
serve_bridges(DsSshPump *self, GArray *polled)
{
  for (guint i = self->bridges->len; i-- > 0;) {
    Bridge *bridge = self->bridges->pdata[i];
    if (bridge->fd >= 0 && (!move_down(self->session, bridge) || !move_up(self->session, bridge))) {
      close(bridge->fd);
      bridge->fd = -1;
    }
    if (bridge->fd < 0) {
      if (libssh2_channel_free(bridge->channel) != LIBSSH2_ERROR_EAGAIN)
        g_ptr_array_remove_index(self->bridges, i);
      continue;
    }
    GPollFD wanted = {bridge->fd,
                      (wants_input(self->session, bridge) ? G_IO_IN : 0) |
                          (bridge->down.start < bridge->down.end ? G_IO_OUT : 0),
                      0};
    if (wanted.events)
      g_array_append_val(polled, wanted);
  }
}

gboolean
ds_ssh_pump_turn(DsSshPump *self)
{
  DsSshSession *session = self->session;
  g_autoptr(GArray) polled = g_array_new(FALSE, FALSE, sizeof(GPollFD));
  GPollFD woken = {self->wake, G_IO_IN, 0};
  eventfd_t wakes;
  int seconds;
  char byte;

  /* What libssh2 takes in while serving one channel may be for another, or for the caller. */
  session->stirred = eventfd_read(self->wake, &wakes) == 0;
  gssize result = self->idle ? libssh2_channel_read(self->idle, &byte, 1) : 0;
  if (result < 0 && result != LIBSSH2_ERROR_EAGAIN && !session->error)
    g_set_error(&session->error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                _("The SSH connection failed with error %d of libssh2"), (int)result);
  serve_bridges(self, polled);
  libssh2_keepalive_send(session->ssh, &seconds);
  g_array_append_val(polled, woken);
  return ds_ssh_session_wait(session, polled, !session->stirred);
}

gboolean
ds_ssh_pump_again(DsSshPump *self, gssize result)
{
  return result == LIBSSH2_ERROR_EAGAIN && ds_ssh_pump_turn(self);
}

LIBSSH2_CHANNEL *
ds_ssh_pump_open_session(DsSshPump *self)
{
  LIBSSH2_CHANNEL *channel;

  do
    channel = libssh2_channel_open_session(self->session->ssh);
  while (ds_ssh_pump_again(self, ds_ssh_session_result(self->session, channel)));
  return channel;
}

DsSshPump *
ds_ssh_pump_new(DsSshSession *session, int wake)
{
  DsSshPump *self = g_new(DsSshPump, 1);

  *self = (DsSshPump){session, wake, g_ptr_array_new_with_free_func(bridge_free), NULL};
  LIBSSH2_CHANNEL *idle = ds_ssh_pump_open_session(self);
  while (idle && ds_ssh_pump_again(self, libssh2_channel_close(idle)))
    continue;
  self->idle = idle;
  if (!idle && !session->error)
    g_set_error_literal(&session->error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                        _("The SSH server refused the request"));
  return self;
}

void
ds_ssh_pump_free(DsSshPump *self)
{
  g_ptr_array_unref(self->bridges);
  g_free(self);
}
