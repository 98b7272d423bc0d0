/* Reaching the agents on this machine through the registry. */
#include "config.h"

#include "remote/host/ds-local-private.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>

#include "model/ds-error.h"
#include "remote/host/ds-executable.h"
#include "remote/host/ds-processes.h"

#define RETRY_PAUSE (50 * G_TIME_SPAN_MILLISECOND)

static int
compare_entries(gconstpointer a, gconstpointer b)
{
  return ((const DsRegistryEntry *)a)->pid - ((const DsRegistryEntry *)b)->pid;
}

GArray *
ds_local_read_registry(const char *folder)
{
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(DsRegistryEntry));
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  const char *name;

  while (listing && (name = g_dir_read_name(listing))) {
    DsRegistryEntry entry = {0};
    guint64 pid;
    if (g_ascii_string_to_unsigned(name, 10, 1, G_MAXINT, &pid, NULL) &&
        ds_registry_read((int)pid, &entry))
      g_array_append_val(entries, entry);
  }
  g_array_sort(entries, compare_entries);
  return entries;
}

static GSocketConnection *
connect_to(const DsRegistryEntry *entry, guint timeout, GCancellable *cancellable, GError **error)
{
  g_autoptr(GInetAddress) listening = g_inet_address_new_from_string(entry->address);
  GSocketFamily family = listening ? g_inet_address_get_family(listening) : G_SOCKET_FAMILY_IPV4;
  g_autoptr(GInetAddress) host = listening && !g_inet_address_get_is_any(listening)
                                     ? g_object_ref(listening)
                                     : g_inet_address_new_loopback(family);
  g_autoptr(GSocketAddress) address = g_inet_socket_address_new(host, (guint16)entry->port);
  g_autoptr(GSocket) socket =
      g_socket_new(family, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, error);

  if (socket)
    g_socket_set_timeout(socket, timeout);
  if (!socket || !g_socket_connect(socket, address, cancellable, error)) {
    g_prefix_error(error, _("Cannot reach the agent in process %d: "), entry->pid);
    return NULL;
  }
  return g_socket_connection_factory_create_connection(socket);
}

static GIOStream *
open_entry(gpointer data, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable, GError **error)
{
  const DsRegistryEntry *entry = data;
  g_strlcpy(token, entry->token, DS_WIRE_TOKEN_SIZE);
  return G_IO_STREAM(connect_to(entry, 0, cancellable, error));
}

void
ds_local_attach_entry(DsLiveTarget *target, const DsRegistryEntry *entry)
{
  ds_live_target_attach(target, &(DsEndpoint){"local", entry->pid, open_entry,
                                              g_memdup2(entry, sizeof *entry), g_free, 0, 0});
}

/* An agent listens only from when its program first makes a context current. */
static GIOStream *
open_pid(gpointer data, char token[DS_WIRE_TOKEN_SIZE], GCancellable *cancellable, GError **error)
{
  int pid = GPOINTER_TO_INT(data);
  gint64 give_up = g_get_monotonic_time() + DS_LOAD_TIMEOUT;
  DsRegistryEntry entry;

  for (; !ds_registry_read(pid, &entry); g_usleep(RETRY_PAUSE)) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (!ds_process_is_alive(pid)) {
      g_set_error(error, DS_ERROR, DS_ERROR_NO_GRAPHICS,
                  _("Process %d ended before its agent could be reached"), pid);
      return NULL;
    }
    if (g_get_monotonic_time() > give_up && !ds_process_has_agent(pid)) {
      g_set_error(error, DS_ERROR, DS_ERROR_CANNOT_INSPECT,
                  _("Process %d does not have the agent; start it with “drawscope-cli run”"), pid);
      return NULL;
    }
  }
  return open_entry(&entry, token, cancellable, error);
}

DsTarget *
ds_local_attach(int pid, const DsTargetPlan *plan, DsRecorder *recorder, GError **error)
{
  g_autofree char *registry = ds_registry_dup_folder(error);
  DsRegistryEntry entry;

  if (!registry)
    return NULL;
  if (pid <= 0 || !ds_process_is_alive(pid)) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND, _("There is no process %d"), pid);
    return NULL;
  }
  gboolean listed = ds_registry_read(pid, &entry);
  if (!listed && kill(pid, 0) != 0 && errno == EPERM) {
    g_set_error(error, DS_ERROR, DS_ERROR_REFUSED,
                _("Process %d belongs to another user, who alone has its token"), pid);
    return NULL;
  }

  g_autofree char *name = listed ? g_strdup(entry.name) : g_strdup_printf(_("process %d"), pid);
  DsLiveTarget *target = g_object_new(DS_TYPE_LIVE_TARGET, NULL);
  ds_live_target_start(target, name, plan, recorder);
  ds_live_target_attach(target,
                        &(DsEndpoint){"local", pid, open_pid, GINT_TO_POINTER(pid), NULL, 0, 0});
  return DS_TARGET(target);
}

static DsProgram *
probe(const DsRegistryEntry *entry, GCancellable *cancellable)
{
  g_autoptr(GSocketConnection) stream = ds_process_is_alive(entry->pid)
                                            ? connect_to(entry, DS_PROBE_TIMEOUT, cancellable, NULL)
                                            : NULL;
  return stream ? ds_agent_probe_entry(stream, entry, DS_PROBE_TIMEOUT, cancellable, NULL) : NULL;
}

GPtrArray *
ds_local_list_programs(GCancellable *cancellable, GError **error)
{
  g_autofree char *registry = ds_registry_dup_folder(error);
  if (!registry)
    return NULL;

  g_autoptr(GArray) entries = ds_local_read_registry(registry);
  g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)ds_program_free);
  for (guint i = 0; i < entries->len; i++) {
    DsProgram *program = probe(&g_array_index(entries, DsRegistryEntry, i), cancellable);
    if (program)
      g_ptr_array_add(programs, program);
  }
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                  : g_steal_pointer(&programs);
}

void
ds_local_exec(const char *const *argv, const char *listen, GError **error)
{
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), DS_ENV_LAUNCH);

  if (listen && !g_hostname_is_ip_address(listen)) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("Cannot listen on “%s”, which is not a numeric address"), listen);
    return;
  }
  if (listen)
    environment = g_environ_setenv(environment, DS_ENV_LISTEN, listen, TRUE);
  if (!ds_executable_check(argv[0], NULL, environment, error) ||
      !ds_environment_add_agent(&environment, error))
    return;

  execvpe(argv[0], (char *const *)argv, environment);
  g_set_error(error, DS_ERROR, DS_ERROR_FAILED, _("Cannot run “%s”: %s"), argv[0],
              g_strerror(errno));
}
