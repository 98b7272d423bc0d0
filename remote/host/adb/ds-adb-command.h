/* Running a shell script on a device whose adbd, as from Android 7, keeps the output, the errors
 * and the exit status apart. The functions block. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef enum {
  DS_ADB_STDOUT = 1,
  DS_ADB_STDERR = 2,
  DS_ADB_EXIT = 3, /* the last; its one byte is the status */
} DsAdbPacket;

/* When the connection closes, the script's input ends and it gets SIGHUP. */
GSocketConnection *ds_adb_command_start(const char *serial, const char *script,
                                        GCancellable *cancellable, GError **error);

/* Appends the next packet to `data`. */
gboolean ds_adb_command_read(GSocketConnection *command, DsAdbPacket *kind, GString *data,
                             GCancellable *cancellable, GError **error);

/* Gives the script input. */
gboolean ds_adb_command_write(GSocketConnection *command, const void *data, gsize size,
                              GCancellable *cancellable, GError **error);

/* Takes `command`, and returns its input and output as a plain stream. Its errors are dropped. */
GSocketConnection *ds_adb_command_to_stream(GSocketConnection *command, GError **error);

/* Waits for the script, and returns the rest of its output, as UTF-8 with no final newline. A
 * status other than 0 is DS_ERROR_PROGRAM_FAILED, with the last thing that the script said. */
char *ds_adb_command_finish(GSocketConnection *command, GCancellable *cancellable, GError **error);

/* Starts and finishes a script. Whatever goes into `format` must be quoted for the shell. */
char *ds_adb_run(const char *serial, GCancellable *cancellable, GError **error, const char *format,
                 ...) G_GNUC_PRINTF(4, 5);

G_END_DECLS
