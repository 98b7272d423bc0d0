/* Reaching a device through the adb server. One that is not Android is a Linux machine with a
 * shell.
 */
#include "config.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"
#include "remote/host/adb/ds-adb-command.h"
#include "remote/host/adb/ds-adb-devices.h"
#include "remote/host/adb/ds-adb.h"
#include "remote/host/adb/ds-android.h"
#include "remote/host/machine/ds-shell.h"
#include "remote/host/machine/ds-transports.h"

#define FIRST_SDK_WITH_LAYERS 29

#define DS_TYPE_ADB_SHELL (ds_adb_shell_get_type())
G_DECLARE_FINAL_TYPE(DsAdbShell, ds_adb_shell, DS, ADB_SHELL, GObject)

struct _DsAdbShell {
  GObject parent;
  char *serial;
  int timeout;
  gboolean has_shell_protocol;
};

static void shell_init(DsShellInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(DsAdbShell, ds_adb_shell, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(DS_TYPE_SHELL, shell_init))

/* "exec:" is a plain stream for the older adbd of many boards, but a terminal for a newer one. */
static GSocketConnection *
open_command(DsShell *shell, const char *command, GCancellable *cancellable, GError **error)
{
  DsAdbShell *self = DS_ADB_SHELL(shell);
  /* adbd sends SIGHUP to the shell that it started; the command is to see only its input end. */
  g_autofree char *script = g_strdup_printf("(%s); exit", command);
  g_autofree char *service = g_strconcat("exec:", script, NULL);

  if (!self->has_shell_protocol)
    return ds_adb_open_socket(self->serial, service, self->timeout, cancellable, error);
  GSocketConnection *started = ds_adb_command_start(self->serial, script, cancellable, error);
  return started ? ds_adb_command_to_stream(started, error) : NULL;
}

static GSocketConnection *
open_port(DsShell *shell, const char *host, int port, GCancellable *cancellable, GError **error)
{
  /* An older adbd knows only the first form. */
  g_autofree char *service =
      g_str_equal(host, "127.0.0.1")
          ? g_strdup_printf("tcp:%d", port)
          : g_strdup_printf(strchr(host, ':') ? "tcp:[%s]:%d" : "tcp:%s:%d", host, port);
  return ds_adb_open_socket(DS_ADB_SHELL(shell)->serial, service, DS_ADB_SHELL(shell)->timeout,
                            cancellable, error);
}

static gboolean
upload(DsShell *shell, GBytes *contents, const char *path, GCancellable *cancellable,
       GError **error)
{
  /* adbd gives everyone the owner's permissions. */
  return ds_adb_push(DS_ADB_SHELL(shell)->serial, contents, path, 0400, cancellable, error);
}

static void
shell_init(DsShellInterface *iface)
{
  iface->open_command = open_command;
  iface->open_port = open_port;
  iface->upload = upload;
}

static void
ds_adb_shell_finalize(GObject *object)
{
  g_free(DS_ADB_SHELL(object)->serial);
  G_OBJECT_CLASS(ds_adb_shell_parent_class)->finalize(object);
}

static void
ds_adb_shell_class_init(DsAdbShellClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_adb_shell_finalize;
}

static void
ds_adb_shell_init(DsAdbShell *self)
{
}

/* Android's API level, 0 for another system, or -1. Some Linux systems have a getprop too. */
static int
ask_sdk(const char *serial, GCancellable *cancellable, GError **error)
{
  g_autoptr(GSocketConnection) answer = ds_adb_open(
      serial, "exec:command -v am >/dev/null && getprop ro.build.version.sdk 2>/dev/null; echo",
      cancellable, error);
  char digits[4] = "";

  for (gsize i = 0; answer && i < sizeof digits - 1; i++) {
    if (!ds_adb_read(answer, &digits[i], 1, cancellable, error))
      return -1;
    if (!g_ascii_isdigit(digits[i]))
      break;
  }
  return answer ? (int)g_ascii_strtoull(digits, NULL, 10) : -1;
}

DsMachine *
ds_adb_connect(const DsAddress *address, const DsConnectOptions *options, GCancellable *cancellable,
               GError **error)
{
  g_autoptr(GPtrArray) devices = ds_adb_list_devices(cancellable, error);
  const DsAdbDevice *device = devices ? ds_adb_choose_device(devices, address->host, error) : NULL;
  int sdk = device ? ask_sdk(device->serial, cancellable, error) : -1;

  if (sdk < 0)
    return NULL;
  g_autofree char *text = g_strconcat("adb://", device->serial, NULL);
  DsAddress exact = {DS_TRANSPORT_ADB, text, .host = device->serial};

  if (sdk >= FIRST_SDK_WITH_LAYERS)
    return ds_android_connect(&exact, options, cancellable, error);
  if (sdk > 0) {
    g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                _("%s has Android API level %d, and GLES layers need Android 10 (level %d)"),
                device->serial, sdk, FIRST_SDK_WITH_LAYERS);
    return NULL;
  }

  g_autofree char *question = g_strdup_printf("host-serial:%s:features", device->serial);
  g_autofree char *features = ds_adb_query(question, cancellable, error);
  if (!features)
    return NULL;
  g_autoptr(DsAdbShell) shell = g_object_new(DS_TYPE_ADB_SHELL, NULL);
  shell->has_shell_protocol = strstr(features, "shell_v2") != NULL;
  shell->timeout = options->timeout;
  shell->serial = g_strdup(device->serial);
  return ds_shell_machine_new(DS_SHELL(shell), &exact, options);
}
