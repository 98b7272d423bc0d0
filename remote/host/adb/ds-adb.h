/* A client of the adb server. It speaks the server's protocol itself, because an `adb` of another
 * version would kill the user's server. Every function blocks, and may be called from any thread.
 */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A silence of this length, while an answer is due, is an error. */
#define DS_ADB_TIMEOUT_SECONDS 30

gboolean ds_adb_is_installed(void);

/* Opens a service of the server, such as "host:track-devices", or with `serial` one of a device,
 * such as "sync:". The server is started if need be. The stream has the timeout above. */
GSocketConnection *ds_adb_open(const char *serial, const char *service, GCancellable *cancellable,
                               GError **error);

/* The same for a service such as "tcp:7876". `timeout`, in seconds, is only for opening it.
 * DS_ERROR_NOT_FOUND means that the device is there, and nothing listens. */
GSocketConnection *ds_adb_open_socket(const char *serial, const char *service, int timeout,
                                      GCancellable *cancellable, GError **error);

/* The answer of a service of the server, such as "host:devices-l". */
char *ds_adb_query(const char *service, GCancellable *cancellable, GError **error);

/* The next of the answers that such a service gives. */
char *ds_adb_read_answer(GSocketConnection *connection, GCancellable *cancellable, GError **error);

/* Fills `buffer`, or fails. */
gboolean ds_adb_read(GSocketConnection *connection, void *buffer, gsize size,
                     GCancellable *cancellable, GError **error);
gboolean ds_adb_write(GSocketConnection *connection, const void *buffer, gsize size,
                      GCancellable *cancellable, GError **error);

/* Writes a file on the device, making the folders above it. */
gboolean ds_adb_push(const char *serial, GBytes *contents, const char *path, guint mode,
                     GCancellable *cancellable, GError **error);

G_END_DECLS
