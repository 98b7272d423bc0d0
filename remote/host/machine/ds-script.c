#include "config.h"

#include "remote/host/machine/ds-script.h"

#include <glib/gi18n-lib.h>

#include "remote/host/machine/ds-handshake.h"

#define OPEN_ATTEMPTS 5
#define OPEN_PAUSE_MS 100
#define READ_SIZE 32768
#define MAX_ANSWER ((gsize)16 << 20)
#define UPLOAD_PIECE ((gsize)128 << 10) /* each is acknowledged, so that slow is not stalled */

struct _DsScript {
  GSocketConnection *stream;
  GCancellable *cancellable;
  char *mark; /* a line that ends each answer */
};

void
ds_script_free(DsScript *self)
{
  g_clear_object(&self->stream);
  g_clear_object(&self->cancellable);
  g_free(self->mark);
  g_free(self);
}

static GString *
exchange(DsScript *self, const void *data, gsize size, GError **error)
{
  GIOStream *stream = G_IO_STREAM(self->stream);
  g_autoptr(GString) answer = g_string_new(NULL);
  gsize mark_size = strlen(self->mark);
  char buffer[READ_SIZE];

  if (!g_output_stream_write_all(g_io_stream_get_output_stream(stream), data, size, NULL,
                                 self->cancellable, error))
    return NULL;
  while (answer->len < MAX_ANSWER) {
    gssize received = g_input_stream_read(g_io_stream_get_input_stream(stream), buffer,
                                          sizeof buffer, self->cancellable, error);
    if (received < 0)
      return NULL;
    if (received == 0)
      break;
    gsize from = answer->len - MIN(answer->len, mark_size);
    g_string_append_len(answer, buffer, received);
    const char *end = memmem(answer->str + from, answer->len - from, self->mark, mark_size);
    if (end) {
      gsize length = (gsize)(end - answer->str);
      return g_string_truncate(g_steal_pointer(&answer), length);
    }
  }
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                      _("The target’s shell ended without an answer"));
  return NULL;
}

static gboolean
say(DsScript *self, const void *data, gsize size, GError **error)
{
  g_autoptr(GString) answer = exchange(self, data, size, error);
  return answer != NULL;
}

GString *
ds_script_run(DsScript *self, GError **error, const char *format, ...)
{
  g_autoptr(GString) text = g_string_new("{ ");
  va_list arguments;

  va_start(arguments, format);
  g_string_append_vprintf(text, format, arguments);
  va_end(arguments);
  g_string_append_printf(text, "\n} </dev/null 2>/dev/null; echo %s", self->mark);
  return exchange(self, text->str, text->len, error);
}

static DsScript *
open_once(DsShell *shell, int timeout, GCancellable *cancellable, GError **error)
{
  g_autoptr(DsScript) self = g_new0(DsScript, 1);
  g_autofree char *uuid = g_uuid_string_random();

  self->mark = g_strconcat(uuid, "\n", NULL);
  g_set_object(&self->cancellable, cancellable);
  self->stream = DS_SHELL_GET_IFACE(shell)->open_command(shell, "exec sh", cancellable, error);
  if (!self->stream)
    return NULL;
  g_socket_set_timeout(g_socket_connection_get_socket(self->stream), (guint)timeout);

  /* This also discards whatever the user's start-up files print. */
  g_autoptr(GString) greeting = ds_script_run(self, error, "unset CDPATH");
  return greeting ? g_steal_pointer(&self) : NULL;
}

/* A server that limits sessions takes a moment to see that the last one has ended. */
DsScript *
ds_script_open(DsShell *shell, int timeout, GCancellable *cancellable, GError **error)
{
  for (int attempt = 1;; attempt++) {
    g_autoptr(GError) cause = NULL;
    DsScript *self = open_once(shell, timeout, cancellable, &cause);
    if (self)
      return self;
    if (attempt == OPEN_ATTEMPTS ||
        !(g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED) ||
          g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED))) {
      g_propagate_error(error, g_steal_pointer(&cause));
      return NULL;
    }
    if (!ds_pause(OPEN_PAUSE_MS, cancellable, error))
      return NULL;
  }
}

/* The shell reads the whole of the braces before it runs any, and never reads again: so what is
 * sent once it has answered cannot be taken for commands. */
GSocketConnection *
ds_script_become(DsScript *self, const char *commands, GError **error)
{
  g_autofree char *text =
      g_strdup_printf("{ exec 2>/dev/null; echo %s%s\nexit; }\n", self->mark, commands);

  return say(self, text, strlen(text), error) ? g_object_ref(self->stream) : NULL;
}

gboolean
ds_script_upload(DsScript *self, GBytes *contents, const char *path, GError **error)
{
  gsize size;
  const char *data = g_bytes_get_data(contents, &size);
  g_autofree char *file = g_shell_quote(path);
  g_autoptr(GString) commands = g_string_new("for ds_n in");

  for (gsize at = 0; at < size; at += UPLOAD_PIECE)
    g_string_append_printf(commands, " %zu", MIN(size - at, UPLOAD_PIECE));
  g_string_append_printf(commands, "; do head -c $ds_n >&3 || exit; echo %sdone 3>%s", self->mark,
                         file);
  g_autoptr(GSocketConnection) stream = ds_script_become(self, commands->str, error);
  gboolean sent = stream != NULL;
  for (gsize at = 0; sent && at < size; at += UPLOAD_PIECE)
    sent = say(self, data + at, MIN(size - at, UPLOAD_PIECE), error);
  return sent;
}
