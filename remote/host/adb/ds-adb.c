#include "config.h"

#include "remote/host/adb/ds-adb.h"

#include <gio/gunixsocketaddress.h>
#include <glib/gi18n-lib.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "model/ds-error.h"

#define DEFAULT_PORT 5037
#define MAX_REQUEST 0xffff
#define SYNC_CHUNK ((gsize)64 * 1024)
#define SYNC_REGULAR_FILE 0100000

static const char *
get_setting(const char *name)
{
  const char *value = g_getenv(name);
  return value && *value ? value : NULL;
}

static char *
find_adb(void)
{
  static const char *const kits[] = {"ANDROID_HOME", "ANDROID_SDK_ROOT"};
  char *found = g_find_program_in_path("adb");

  for (gsize i = 0; !found && i < G_N_ELEMENTS(kits); i++) {
    const char *kit = get_setting(kits[i]);
    g_autofree char *path = kit ? g_build_filename(kit, "platform-tools", "adb", NULL) : NULL;
    found = path ? g_find_program_in_path(path) : NULL;
  }
  return found;
}

gboolean
ds_adb_is_installed(void)
{
  g_autofree char *adb = find_adb();
  return adb != NULL;
}

/* In the form of ADB_SERVER_SOCKET. */
static char *
name_server(void)
{
  const char *host = get_setting("ANDROID_ADB_SERVER_ADDRESS");
  const char *port = get_setting("ANDROID_ADB_SERVER_PORT");

  if (get_setting("ADB_SERVER_SOCKET"))
    return g_strdup(get_setting("ADB_SERVER_SOCKET"));
  return g_strdup_printf("tcp:%s:%s", host ? host : "127.0.0.1",
                         port ? port : G_STRINGIFY(DEFAULT_PORT));
}

static GSocketConnectable *
parse_server(const char *name, GError **error)
{
  const char *colon = strchr(name, ':');
  const char *rest = colon ? colon + 1 : "";
  GSocketConnectable *server = NULL;
  guint64 port;

  if (g_str_has_prefix(name, "localabstract:"))
    server = G_SOCKET_CONNECTABLE(
        g_unix_socket_address_new_with_type(rest, -1, G_UNIX_SOCKET_ADDRESS_ABSTRACT));
  else if (g_str_has_prefix(name, "localfilesystem:") || g_str_has_prefix(name, "local:"))
    server = G_SOCKET_CONNECTABLE(g_unix_socket_address_new(rest));
  else if (g_str_has_prefix(name, "tcp:") &&
           g_ascii_string_to_unsigned(rest, 10, 1, G_MAXUINT16, &port, NULL))
    server = g_network_address_new("127.0.0.1", (guint16)port);
  else if (g_str_has_prefix(name, "tcp:"))
    server = g_network_address_parse(rest, DEFAULT_PORT, NULL);

  if (!server)
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("“%s” is not the address of an adb server; check ADB_SERVER_SOCKET and "
                  "ANDROID_ADB_SERVER_PORT"),
                name);
  return server;
}

static gboolean
start_server(GCancellable *cancellable, GError **error)
{
  g_autofree char *adb = find_adb();
  g_autofree char *complaint = NULL;

  if (!adb) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                        _("adb is not installed. Install the package “adb”, or Android’s platform "
                          "tools"));
    return FALSE;
  }
  g_autoptr(GSubprocess) process =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error,
                       adb, "start-server", NULL);
  if (!process ||
      !g_subprocess_communicate_utf8(process, NULL, cancellable, NULL, &complaint, error))
    return FALSE;
  if (g_subprocess_get_successful(process))
    return TRUE;

  const char *last_line = strrchr(g_strchomp(complaint), '\n');
  g_set_error(error, DS_ERROR, DS_ERROR_FAILED, _("Cannot start the adb server: %s"),
              last_line ? last_line + 1 : complaint);
  return FALSE;
}

static GSocketConnection *
connect_to_server(GCancellable *cancellable, GError **error)
{
  static GMutex starting;
  g_autofree char *name = name_server();
  g_autoptr(GSocketConnectable) server = parse_server(name, error);
  g_autoptr(GSocketClient) client = g_object_new(G_TYPE_SOCKET_CLIENT, "enable-proxy", FALSE,
                                                 "timeout", DS_ADB_TIMEOUT_SECONDS, NULL);
  g_autoptr(GError) cause = NULL;
  /* A server at an address of the user's choice is the user's to start. */
  gboolean may_start =
      !get_setting("ADB_SERVER_SOCKET") && !get_setting("ANDROID_ADB_SERVER_ADDRESS");

  if (!server)
    return NULL;
  GSocketConnection *connection = g_socket_client_connect(client, server, cancellable, &cause);
  if (!connection && may_start) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&starting);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !start_server(cancellable, error))
      return NULL;
    g_clear_error(&cause);
    connection = g_socket_client_connect(client, server, cancellable, &cause);
  }
  if (!connection && !g_cancellable_set_error_if_cancelled(cancellable, error))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_HOST_UNREACHABLE,
                _("Cannot reach the adb server at %s: %s"), name, cause->message);
  if (G_IS_TCP_CONNECTION(connection))
    g_socket_set_option(g_socket_connection_get_socket(connection), IPPROTO_TCP, TCP_NODELAY, 1,
                        NULL);
  return connection;
}

static gboolean
explain_failure(GError *cause, GError **error)
{
  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_propagate_error(error, g_error_copy(cause));
  else if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                        _("The device has stopped answering"));
  else
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                        _("The connection to the device was lost"));
  return FALSE;
}

gboolean
ds_adb_read(GSocketConnection *connection, void *buffer, gsize size, GCancellable *cancellable,
            GError **error)
{
  GInputStream *input = g_io_stream_get_input_stream(G_IO_STREAM(connection));
  g_autoptr(GError) cause = NULL;
  gsize received = 0;

  if (size > 0)
    g_input_stream_read_all(input, buffer, size, &received, cancellable, &cause);
  return received == size || explain_failure(cause, error);
}

gboolean
ds_adb_write(GSocketConnection *connection, const void *buffer, gsize size,
             GCancellable *cancellable, GError **error)
{
  GOutputStream *output = g_io_stream_get_output_stream(G_IO_STREAM(connection));
  g_autoptr(GError) cause = NULL;

  return g_output_stream_write_all(output, buffer, size, NULL, cancellable, &cause) ||
         explain_failure(cause, error);
}

static void
set_garbled(GError **error)
{
  g_set_error_literal(error, DS_ERROR, DS_ERROR_DAMAGED,
                      _("The adb server gave an answer that makes no sense"));
}

static char *
read_text(GSocketConnection *connection, gsize length, GCancellable *cancellable, GError **error)
{
  g_autofree char *text = g_malloc0(length + 1);
  return ds_adb_read(connection, text, length, cancellable, error) ? g_utf8_make_valid(text, -1)
                                                                   : NULL;
}

char *
ds_adb_read_answer(GSocketConnection *connection, GCancellable *cancellable, GError **error)
{
  char digits[5] = "";
  guint64 length;

  if (!ds_adb_read(connection, digits, 4, cancellable, error))
    return NULL;
  if (g_ascii_string_to_unsigned(digits, 16, 0, MAX_REQUEST, &length, NULL))
    return read_text(connection, length, cancellable, error);
  set_garbled(error);
  return NULL;
}

static gboolean
request(GSocketConnection *connection, const char *service, GIOErrorEnum refusal,
        GCancellable *cancellable, GError **error)
{
  g_autofree char *message = g_strdup_printf("%04zx%s", strlen(service), service);
  char status[5] = "";

  if (strlen(service) > MAX_REQUEST) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_INVALID, _("The command is too long for adb"));
    return FALSE;
  }
  if (!ds_adb_write(connection, message, strlen(message), cancellable, error) ||
      !ds_adb_read(connection, status, 4, cancellable, error))
    return FALSE;
  if (g_str_equal(status, "OKAY"))
    return TRUE;
  if (!g_str_equal(status, "FAIL")) {
    set_garbled(error);
    return FALSE;
  }

  g_autofree char *reason = ds_adb_read_answer(connection, cancellable, error);
  if (reason)
    g_set_error(error, G_IO_ERROR, refusal, "adb: %.*s", (int)strcspn(reason, "\n"), reason);
  return FALSE;
}

static GSocketConnection *
open_service(const char *serial, const char *service, int timeout, GCancellable *cancellable,
             GError **error)
{
  g_autoptr(GSocketConnection) connection = connect_to_server(cancellable, error);
  g_autofree char *transport = serial ? g_strconcat("host:transport:", serial, NULL) : NULL;

  if (connection)
    g_socket_set_timeout(g_socket_connection_get_socket(connection), (guint)timeout);
  if (!connection ||
      (transport &&
       !request(connection, transport, G_IO_ERROR_HOST_UNREACHABLE, cancellable, error)) ||
      !request(connection, service, G_IO_ERROR_CONNECTION_REFUSED, cancellable, error))
    return NULL;
  return g_steal_pointer(&connection);
}

GSocketConnection *
ds_adb_open(const char *serial, const char *service, GCancellable *cancellable, GError **error)
{
  return open_service(serial, service, DS_ADB_TIMEOUT_SECONDS, cancellable, error);
}

char *
ds_adb_query(const char *service, GCancellable *cancellable, GError **error)
{
  g_autoptr(GSocketConnection) connection = ds_adb_open(NULL, service, cancellable, error);
  return connection ? ds_adb_read_answer(connection, cancellable, error) : NULL;
}

GSocketConnection *
ds_adb_open_socket(const char *serial, const char *service, int timeout, GCancellable *cancellable,
                   GError **error)
{
  g_autoptr(GError) cause = NULL;
  GSocketConnection *connection = open_service(serial, service, timeout, cancellable, &cause);

  if (connection) {
    g_socket_set_timeout(g_socket_connection_get_socket(connection), 0);
    return connection;
  }

  /* The server refuses in the same words when the device goes away just then. */
  g_autofree char *question = g_strdup_printf("host-serial:%s:get-state", serial);
  g_autofree char *state = g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED)
                               ? ds_adb_query(question, cancellable, NULL)
                               : NULL;
  if (g_strcmp0(state, "device") == 0)
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("Nothing answers at %s on %s"), service,
                serial);
  else
    g_propagate_error(error, g_steal_pointer(&cause));
  return NULL;
}

typedef struct {
  char word[4];
  guint32 number; /* little-endian */
} SyncHeader;

/* `data` is `number` bytes, or NULL. */
static gboolean
send_sync(GSocketConnection *connection, const char *word, gsize number, const void *data,
          GCancellable *cancellable, GError **error)
{
  SyncHeader header = {.number = GUINT32_TO_LE((guint32)number)};

  memcpy(header.word, word, sizeof header.word);
  return ds_adb_write(connection, &header, sizeof header, cancellable, error) &&
         (!data || ds_adb_write(connection, data, number, cancellable, error));
}

gboolean
ds_adb_push(const char *serial, GBytes *contents, const char *path, guint mode,
            GCancellable *cancellable, GError **error)
{
  g_autoptr(GSocketConnection) sync = ds_adb_open(serial, "sync:", cancellable, error);
  g_autofree char *file = g_strdup_printf("%s,%u", path, SYNC_REGULAR_FILE | mode);
  gsize size = 0, now = (gsize)(g_get_real_time() / G_USEC_PER_SEC);
  const char *data = g_bytes_get_data(contents, &size);
  SyncHeader reply;

  if (!sync || !send_sync(sync, "SEND", strlen(file), file, cancellable, error))
    return FALSE;
  for (gsize sent = 0; sent < size; sent += SYNC_CHUNK)
    if (!send_sync(sync, "DATA", MIN(size - sent, SYNC_CHUNK), data + sent, cancellable, error))
      return FALSE;
  if (!send_sync(sync, "DONE", now, NULL, cancellable, error) ||
      !ds_adb_read(sync, &reply, sizeof reply, cancellable, error))
    return FALSE;
  if (memcmp(reply.word, "OKAY", sizeof reply.word) == 0)
    return send_sync(sync, "QUIT", 0, NULL, cancellable, error);

  g_autofree char *reason =
      read_text(sync, MIN(GUINT32_FROM_LE(reply.number), MAX_REQUEST), cancellable, error);
  if (reason)
    g_set_error(error, DS_ERROR, DS_ERROR_FAILED, _("Cannot write “%s” on the device: %s"), path,
                reason);
  return FALSE;
}
