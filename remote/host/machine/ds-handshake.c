#include "config.h"

#include "remote/host/machine/ds-handshake.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

/* An agent takes a moment to see that its last host has gone, and one that is crowded by strangers
 * may hang up before it has read our hello. */
#define ATTEMPTS 10
#define BUSY_PAUSE_MS 100
#define FIRST_RETRY_MS 100
#define LONGEST_RETRY_MS 2000

gboolean
ds_pause(int milliseconds, GCancellable *cancellable, GError **error)
{
  GPollFD polled;
  gboolean watched = g_cancellable_make_pollfd(cancellable, &polled);

  g_poll(&polled, watched ? 1 : 0, milliseconds);
  if (watched)
    g_cancellable_release_fd(cancellable);
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

/* FALSE only if the stream fails: the verdict is `welcome->status`. */
static gboolean
shake_hands(GIOStream *stream, const DsWireHello *hello, DsWireWelcome *welcome,
            GCancellable *cancellable, GError **error)
{
  g_autoptr(GError) cause = NULL;
  gsize received = 0;

  *welcome = (DsWireWelcome){0};
  if (hello->timeout)
    g_socket_set_timeout(g_socket_connection_get_socket(G_SOCKET_CONNECTION(stream)),
                         hello->timeout);
  if (g_output_stream_write_all(g_io_stream_get_output_stream(stream), hello, sizeof *hello, NULL,
                                cancellable, &cause))
    g_input_stream_read_all(g_io_stream_get_input_stream(stream), welcome, sizeof *welcome,
                            &received, cancellable, &cause);

  /* Another version's welcome may be shorter. */
  welcome->status = ds_wire_welcome_check(welcome);
  if (received == sizeof *welcome ||
      (welcome->status == DS_WIRE_WRONG_VERSION && received >= offsetof(DsWireWelcome, status)))
    return TRUE;
  welcome->status = DS_WIRE_NOT_DRAWSCOPE;
  if (cause)
    g_propagate_error(error, g_steal_pointer(&cause));
  else if (received == 0 || hello->timeout)
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                        _("The connection was closed"));
  else
    return TRUE;
  return FALSE;
}

void
ds_agent_explain_refusal(const DsWireWelcome *welcome, int pid, GError **error)
{
  switch (welcome->status) {
  case DS_WIRE_WRONG_VERSION:
    g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
                welcome->version > DS_WIRE_VERSION
                    ? _("The program’s agent speaks version %u of the protocol, and this "
                        "Drawscope version %d: update Drawscope")
                    : _("The program’s agent speaks version %u of the protocol, and this "
                        "Drawscope version %d: update the agent"),
                welcome->version, DS_WIRE_VERSION);
    break;
  case DS_WIRE_WRONG_TOKEN:
    g_set_error_literal(error, DS_ERROR, DS_ERROR_REFUSED,
                        _("The program’s agent refused the token"));
    break;
  case DS_WIRE_BUSY:
    g_set_error(error, DS_ERROR, DS_ERROR_BUSY,
                _("Process %d is busy: another Drawscope is already attached to it"), pid);
    break;
  case DS_WIRE_FORBIDDEN:
    g_set_error(error, DS_ERROR, DS_ERROR_REFUSED, _("Process %d has forbidden inspection"), pid);
    break;
  default:
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("What answered on its port is not the agent of process %d"), pid);
  }
}

GIOStream *
ds_endpoint_attach(const DsEndpoint *endpoint, guint32 link, DsWireWelcome *welcome,
                   GCancellable *cancellable, GError **error)
{
  char token[DS_WIRE_TOKEN_SIZE] = "";
  DsWireHello hello;

  for (int attempt = 1;; attempt++) {
    g_autoptr(GIOStream) stream = endpoint->open(endpoint->data, token, cancellable, error);
    g_autoptr(GError) cause = NULL;
    if (!stream)
      return NULL;

    ds_wire_hello_init(&hello, DS_WIRE_ATTACH, token);
    hello.timeout = (guint32)endpoint->timeout;
    hello.link = link;
    if (!shake_hands(stream, &hello, welcome, cancellable, &cause)) {
      if (attempt < ATTEMPTS && g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED))
        continue;
      g_propagate_prefixed_error(error, g_steal_pointer(&cause),
                                 _("The agent in process %d did not answer: "), endpoint->pid);
      return NULL;
    }
    if (endpoint->pid && welcome->pid && (int)welcome->pid != endpoint->pid &&
        welcome->status != DS_WIRE_WRONG_VERSION)
      welcome->status = DS_WIRE_NOT_DRAWSCOPE;
    if (welcome->status == DS_WIRE_ACCEPTED)
      return g_steal_pointer(&stream);
    if (welcome->status != DS_WIRE_BUSY || attempt >= ATTEMPTS) {
      ds_agent_explain_refusal(welcome, endpoint->pid, error);
      return NULL;
    }
    if (!ds_pause(BUSY_PAUSE_MS, cancellable, error))
      return NULL;
  }
}

GIOStream *
ds_endpoint_reattach(const DsEndpoint *endpoint, guint32 link, DsWireWelcome *welcome,
                     GCancellable *cancellable, GError **error)
{
  gint64 give_up = g_get_monotonic_time() + (gint64)endpoint->reconnect * G_TIME_SPAN_SECOND;

  for (int pause = FIRST_RETRY_MS;; pause = MIN(2 * pause, LONGEST_RETRY_MS)) {
    g_autoptr(GError) cause = NULL;
    GIOStream *stream = ds_endpoint_attach(endpoint, link, welcome, cancellable, &cause);
    if (stream)
      return stream;
    if (g_error_matches(cause, DS_ERROR, DS_ERROR_NOT_FOUND) ||
        g_error_matches(cause, DS_ERROR, DS_ERROR_REFUSED) || g_get_monotonic_time() > give_up) {
      g_propagate_error(error, g_steal_pointer(&cause));
      return NULL;
    }
    if (!ds_pause(pause, cancellable, error))
      return NULL;
  }
}

DsProgram *
ds_agent_probe(GSocketConnection *stream, int port, const char *token, int timeout,
               GCancellable *cancellable, GError **error)
{
  DsWireHello hello;
  DsWireWelcome welcome;

  ds_wire_hello_init(&hello, DS_WIRE_PROBE, token);
  hello.timeout = (guint32)timeout;
  if (!shake_hands(G_IO_STREAM(stream), &hello, &welcome, cancellable, error))
    return NULL;
  if (welcome.status == DS_WIRE_NOT_DRAWSCOPE) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("What listens on port %d is not an agent"),
                port);
    return NULL;
  }
  if (welcome.status == DS_WIRE_WRONG_TOKEN) {
    ds_agent_explain_refusal(&welcome, 0, error);
    return NULL;
  }

  g_autoptr(GError) mismatch = NULL;
  if (welcome.status == DS_WIRE_WRONG_VERSION) {
    ds_agent_explain_refusal(&welcome, 0, &mismatch);
    welcome = (DsWireWelcome){0};
  }
  DsProgram program = {
      .pid = (int)welcome.pid,
      .port = port,
      .name = g_utf8_make_valid(welcome.name, -1),
      .api = g_utf8_make_valid(welcome.api, -1),
      .busy = welcome.status == DS_WIRE_BUSY,
      .forbidden = welcome.status == DS_WIRE_FORBIDDEN,
      .problem = mismatch ? g_strdup(mismatch->message) : NULL,
  };
  return g_memdup2(&program, sizeof program);
}

DsProgram *
ds_agent_probe_entry(GSocketConnection *stream, const DsRegistryEntry *entry, int timeout,
                     GCancellable *cancellable, GError **error)
{
  DsProgram *program =
      ds_agent_probe(stream, entry->port, entry->token, timeout, cancellable, error);

  if (program && program->problem) {
    program->pid = entry->pid;
    g_free(program->name);
    program->name = g_utf8_make_valid(entry->name, -1);
  } else if (program && program->pid != entry->pid) {
    g_clear_pointer(&program, ds_program_free);
    ds_agent_explain_refusal(&(DsWireWelcome){.status = DS_WIRE_NOT_DRAWSCOPE}, entry->pid, error);
  }
  return program;
}
