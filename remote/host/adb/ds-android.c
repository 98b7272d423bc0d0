#include "config.h"

#include "remote/host/adb/ds-android-private.h"

#include <glib/gi18n-lib.h>

#include "remote/host/adb/ds-adb-command.h"
#include "remote/host/adb/ds-adb.h"
#include "remote/host/adb/ds-android-layer.h"
#include "remote/wire/ds-android.h"

struct _DsAndroid {
  DsMachine parent;
};

G_DEFINE_FINAL_TYPE(DsAndroid, ds_android, DS_TYPE_MACHINE)

const char *
ds_android_get_serial(DsAndroid *self)
{
  return ds_machine_get_address(DS_MACHINE(self))->host;
}

static GSocketConnection *
open_port(DsMachine *machine, int port, GCancellable *cancellable, GError **error)
{
  g_autofree char *service = g_strdup_printf("localabstract:" DS_ANDROID_SOCKET "%d", port);
  return ds_adb_open_socket(ds_android_get_serial(DS_ANDROID(machine)), service,
                            ds_machine_get_options(machine)->timeout, cancellable, error);
}

DsPorts
ds_android_get_ports(DsAndroid *self)
{
  return (DsPorts){DS_MACHINE(self), open_port, DS_ANDROID_TOKEN, DS_WIRE_FIRST_PORT,
                   DS_WIRE_LAST_PORT};
}

GPtrArray *
ds_android_find_programs(DsAndroid *self, GHashTable *seen, GCancellable *cancellable,
                         GError **error)
{
  /* The listening sockets, with their inodes: one command in place of a hundred attempts. */
  g_autofree char *sockets =
      ds_adb_run(ds_android_get_serial(self), cancellable, error,
                 "grep ' 00010000 .* @" DS_ANDROID_SOCKET "' /proc/net/unix || [ $? = 1 ]");
  if (!sockets)
    return NULL;

  g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)ds_program_free);
  g_auto(GStrv) lines = g_strsplit(sockets, "\n", -1);
  for (char **line = lines; *line; line++) {
    const char *dash = strrchr(*line, '-');
    guint64 port;

    if (!dash ||
        !g_ascii_string_to_unsigned(dash + 1, 10, DS_WIRE_FIRST_PORT, DS_WIRE_LAST_PORT, &port,
                                    NULL) ||
        (seen && g_hash_table_contains(seen, *line)))
      continue;
    g_autoptr(GSocketConnection) stream = open_port(DS_MACHINE(self), (int)port, cancellable, NULL);
    DsProgram *program = stream ? ds_agent_probe(stream, (int)port, DS_ANDROID_TOKEN,
                                                 DS_PROBE_TIMEOUT, cancellable, NULL)
                                : NULL;
    if (program)
      g_ptr_array_add(programs, program);
    if (program && seen)
      g_hash_table_add(seen, g_strdup(*line));
  }
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                  : g_steal_pointer(&programs);
}

static GPtrArray *
list_programs(DsMachine *machine, GCancellable *cancellable, GError **error)
{
  return ds_android_find_programs(DS_ANDROID(machine), NULL, cancellable, error);
}

gboolean
ds_android_is_package_name(const char *text)
{
  return g_regex_match_simple("^[A-Za-z][A-Za-z0-9_]*(\\.[A-Za-z0-9_]+)+$", text,
                              G_REGEX_DOLLAR_ENDONLY, 0);
}

GStrv
ds_android_list_packages(DsAndroid *self, GCancellable *cancellable, GError **error)
{
  g_autofree char *output = ds_adb_run(
      ds_android_get_serial(self), cancellable, error,
      "packages=$(pm list packages -3) || exit\n"
      "for package in $packages; do\n"
      "  run-as \"${package#package:}\" true 2>/dev/null && echo \"${package#package:}\"\n"
      "done | sort");
  g_autoptr(GStrvBuilder) packages = g_strv_builder_new();

  if (!output) {
    g_prefix_error(error, _("Cannot list the packages: "));
    return NULL;
  }
  g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
  for (char **line = lines; *line; line++)
    if (ds_android_is_package_name(*line))
      g_strv_builder_add(packages, *line);
  return g_strv_builder_end(packages);
}

DsMachine *
ds_android_connect(const DsAddress *address, const DsConnectOptions *options,
                   GCancellable *cancellable, GError **error)
{
  if (ds_android_layer_recover(address->host, cancellable, error))
    return ds_machine_new(DS_TYPE_ANDROID, address, options);
  g_prefix_error(error, _("Cannot restore the layer settings of %s: "), address->host);
  return NULL;
}

static void
ds_android_class_init(DsAndroidClass *class)
{
  DsMachineClass *machine_class = DS_MACHINE_CLASS(class);

  machine_class->list_programs = list_programs;
  machine_class->attach = ds_android_attach;
  machine_class->launch = ds_android_launch;
}

static void
ds_android_init(DsAndroid *self)
{
}
