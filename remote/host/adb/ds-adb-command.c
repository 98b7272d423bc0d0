#include "config.h"

#include "remote/host/adb/ds-adb-command.h"

#include <glib/gi18n-lib.h>
#include <sys/socket.h>

#include "model/ds-error.h"
#include "remote/host/adb/ds-adb.h"
#include "remote/host/machine/ds-tcp.h"

#define STDIN 0
#define INPUT_CHUNK 4000 /* fits the packets of any adbd */
#define MAX_OUTPUT ((gsize)8 << 20)

typedef struct __attribute__((packed)) {
  guint8 kind;
  guint32 size; /* little-endian */
} Header;

GSocketConnection *
ds_adb_command_start(const char *serial, const char *script, GCancellable *cancellable,
                     GError **error)
{
  g_autofree char *service = g_strconcat("shell,v2,raw:", script, NULL);
  return ds_adb_open(serial, service, cancellable, error);
}

gboolean
ds_adb_command_read(GSocketConnection *command, DsAdbPacket *kind, GString *data,
                    GCancellable *cancellable, GError **error)
{
  gsize start = data->len;
  Header header;

  if (!ds_adb_read(command, &header, sizeof header, cancellable, error))
    return FALSE;
  gsize size = GUINT32_FROM_LE(header.size);
  if (size > MAX_OUTPUT || start + size > MAX_OUTPUT) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_DAMAGED,
                        _("A command on the device gave too long an answer"));
    return FALSE;
  }
  *kind = header.kind;
  g_string_set_size(data, start + size);
  return ds_adb_read(command, data->str + start, size, cancellable, error);
}

gboolean
ds_adb_command_write(GSocketConnection *command, const void *data, gsize size,
                     GCancellable *cancellable, GError **error)
{
  Header header = {STDIN, GUINT32_TO_LE((guint32)size)};

  return ds_adb_write(command, &header, sizeof header, cancellable, error) &&
         ds_adb_write(command, data, size, cancellable, error);
}

/* A thread carries each direction. Whichever ends first wakes the other. */
typedef struct {
  GSocketConnection *command, *plain;
} Pump;

static void
pump_clear(gpointer data)
{
  g_object_unref(((Pump *)data)->command);
  g_object_unref(((Pump *)data)->plain);
}

static gpointer
stop_pump(Pump *pump)
{
  shutdown(g_socket_get_fd(g_socket_connection_get_socket(pump->command)), SHUT_RDWR);
  shutdown(g_socket_get_fd(g_socket_connection_get_socket(pump->plain)), SHUT_RDWR);
  g_atomic_rc_box_release_full(pump, pump_clear);
  return NULL;
}

static gpointer
pump_input(gpointer data)
{
  Pump *pump = data;
  GSocket *plain = g_socket_connection_get_socket(pump->plain);
  char chunk[INPUT_CHUNK];

  for (gssize size; (size = g_socket_receive(plain, chunk, sizeof chunk, NULL, NULL)) > 0;)
    if (!ds_adb_command_write(pump->command, chunk, (gsize)size, NULL, NULL))
      break;
  return stop_pump(pump);
}

static gpointer
pump_output(gpointer data)
{
  Pump *pump = data;
  g_autoptr(GString) packet = g_string_new(NULL);
  DsAdbPacket kind;

  while (ds_adb_command_read(pump->command, &kind, g_string_truncate(packet, 0), NULL, NULL) &&
         kind != DS_ADB_EXIT)
    if (kind == DS_ADB_STDOUT && !ds_adb_write(pump->plain, packet->str, packet->len, NULL, NULL))
      break;
  return stop_pump(pump);
}

GSocketConnection *
ds_adb_command_to_stream(GSocketConnection *command, GError **error)
{
  int fd = -1;
  g_autoptr(GSocketConnection) owned = command;
  g_autoptr(GSocketConnection) stream = ds_socket_pair(&fd, error);
  g_autoptr(GSocket) plain = stream ? g_socket_new_from_fd(fd, error) : NULL;

  if (!plain)
    return NULL;
  g_socket_set_timeout(g_socket_connection_get_socket(command), 0);
  Pump *pump = g_atomic_rc_box_new(Pump);
  *pump = (Pump){g_steal_pointer(&owned), g_socket_connection_factory_create_connection(plain)};
  g_thread_unref(g_thread_new("ds-adb-input", pump_input, g_atomic_rc_box_acquire(pump)));
  g_thread_unref(g_thread_new("ds-adb-output", pump_output, pump));
  return g_steal_pointer(&stream);
}

static char *
dup_text(const GString *bytes)
{
  return g_strchomp(g_utf8_make_valid(bytes->str, (gssize)bytes->len));
}

/* Android's Java tools follow their complaint with a stack trace, whose lines are indented. */
static char *
dup_complaint(const GString *bytes)
{
  g_autofree char *text = dup_text(bytes);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

  for (guint i = g_strv_length(lines); i > 0; i--)
    if (*lines[i - 1] && !g_ascii_isspace(*lines[i - 1]))
      return g_strdup(lines[i - 1]);
  return g_strdup(_("the command failed and did not say why"));
}

char *
ds_adb_command_finish(GSocketConnection *command, GCancellable *cancellable, GError **error)
{
  g_autoptr(GString) output = g_string_new(NULL);
  g_autoptr(GString) errors = g_string_new(NULL);
  g_autoptr(GString) packet = g_string_new(NULL);
  DsAdbPacket kind = DS_ADB_STDOUT;

  while (kind != DS_ADB_EXIT) {
    if (!ds_adb_command_read(command, &kind, g_string_truncate(packet, 0), cancellable, error))
      return NULL;
    GString *stream = kind == DS_ADB_STDOUT ? output : errors;
    if (kind != DS_ADB_EXIT && stream->len < MAX_OUTPUT)
      g_string_append_len(stream, packet->str, (gssize)packet->len);
  }
  if (packet->str[0] == 0)
    return dup_text(output);

  g_autofree char *complaint = dup_complaint(errors->len ? errors : output);
  g_set_error_literal(error, DS_ERROR, DS_ERROR_PROGRAM_FAILED, complaint);
  return NULL;
}

char *
ds_adb_run(const char *serial, GCancellable *cancellable, GError **error, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *script = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autoptr(GSocketConnection) command = ds_adb_command_start(serial, script, cancellable, error);
  return command ? ds_adb_command_finish(command, cancellable, error) : NULL;
}
