/* A program launched on this machine, with every process that it starts. */
#include "config.h"

#include "remote/host/ds-local-private.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <signal.h>

#include "remote/host/ds-executable.h"
#include "remote/host/ds-processes.h"
#include "remote/host/ds-relay.h"

#define SLOW_SCAN_INTERVAL G_TIME_SPAN_SECOND

#define DS_TYPE_LOCAL_LAUNCH (ds_local_launch_get_type())
G_DECLARE_FINAL_TYPE(DsLocalLaunch, ds_local_launch, DS, LOCAL_LAUNCH, DsLiveTarget)

struct _DsLocalLaunch {
  DsLiveTarget parent;
  char *id, *mark, *registry;
  GSubprocess *first;
  gboolean first_exited;
  DsRelay *relay;
  DsFamily family;
  GHashTable *seen; /* the registry entries that have been tried */
  gint64 last_scan, last_activity, killed;
  guint empty_scans;
  gboolean warned, finished;
};

G_DEFINE_FINAL_TYPE(DsLocalLaunch, ds_local_launch, DS_TYPE_LIVE_TARGET)

/* A process that calls exec keeps its pid, and may keep its port and token, but writes a new file.
 */
static char *
identify_entry(const DsLocalLaunch *self, const DsRegistryEntry *entry)
{
  g_autofree char *path = g_strdup_printf("%s/%d", self->registry, entry->pid);
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return NULL;
  return g_strdup_printf("%d %lld.%ld", entry->pid, (long long)status.st_mtim.tv_sec,
                         status.st_mtim.tv_nsec);
}

static void
attach_to_newcomers(DsLocalLaunch *self)
{
  g_autoptr(GArray) entries = ds_local_read_registry(self->registry);

  for (guint i = 0; i < entries->len; i++) {
    const DsRegistryEntry *entry = &g_array_index(entries, DsRegistryEntry, i);
    char *key = g_str_equal(entry->launch, self->id) ? identify_entry(self, entry) : NULL;
    if (key && g_hash_table_add(self->seen, key))
      ds_local_attach_entry(DS_LIVE_TARGET(self), entry);
  }
}

/* One scan can miss a process that is forked as its parent exits. */
static gboolean
is_deserted(DsLocalLaunch *self, guint members)
{
  self->empty_scans = members ? 0 : self->empty_scans + 1;
  return self->empty_scans > 1;
}

static gboolean
watch(DsLiveTarget *target, gboolean has_runs, gboolean has_links)
{
  DsLocalLaunch *self = DS_LOCAL_LAUNCH(target);
  gboolean writing = ds_relay_deliver(self->relay, DS_TARGET(self));
  gint64 now = g_get_monotonic_time();

  attach_to_newcomers(self);
  if (has_links || !self->first_exited)
    self->last_activity = now;
  if (!self->first_exited)
    return TRUE;

  gint64 idle = now - self->last_activity;
  if (now - self->last_scan > SLOW_SCAN_INTERVAL || (!has_links && idle < SLOW_SCAN_INTERVAL)) {
    self->last_scan = now;
    if (is_deserted(self, ds_family_scan(&self->family)))
      return FALSE;
  }
  if (!g_subprocess_get_successful(self->first))
    return idle < DS_LINGER_AFTER_RUNS;
  if (writing && has_runs && idle > DS_LINGER_AFTER_RUNS && !self->warned) {
    self->warned = TRUE;
    ds_live_target_notify(target,
                          _("“%s” has exited; waiting for the processes that it left running"),
                          ds_target_get_name(DS_TARGET(self)));
  }
  return writing || idle < (has_runs ? DS_LINGER_AFTER_RUNS : DS_LINGER_WITHOUT_RUNS);
}

static void
run_began(DsLiveTarget *target, guint run)
{
  ds_relay_set_run(DS_LOCAL_LAUNCH(target)->relay, run);
}

static gboolean
end_processes(DsLocalLaunch *self, DsProgramFate fate)
{
  if (fate == DS_PROGRAM_KILL && !self->killed)
    self->killed = g_get_monotonic_time();
  ds_family_scan(&self->family);
  return is_deserted(
             self, ds_family_signal(&self->family, fate == DS_PROGRAM_KILL ? SIGKILL : SIGTERM)) ||
         (self->killed && g_get_monotonic_time() - self->killed > DS_UNKILLABLE_TIMEOUT);
}

/* A process that dies of a signal cannot withdraw its own entry. */
static void
withdraw_dead_entries(DsLocalLaunch *self)
{
  g_autoptr(GArray) entries = ds_local_read_registry(self->registry);

  for (guint i = 0; i < entries->len; i++) {
    const DsRegistryEntry *entry = &g_array_index(entries, DsRegistryEntry, i);
    if (g_str_equal(entry->launch, self->id) && !ds_process_is_alive(entry->pid))
      ds_registry_withdraw(entry->pid);
  }
}

static gboolean
finish(DsLiveTarget *target, DsProgramFate fate)
{
  DsLocalLaunch *self = DS_LOCAL_LAUNCH(target);

  if (!self->finished && (fate == DS_PROGRAM_LEAVE || end_processes(self, fate))) {
    self->finished = TRUE;
    withdraw_dead_entries(self);
    ds_relay_stop(self->relay);
  }
  if (ds_relay_deliver(self->relay, DS_TARGET(self)) || !self->finished)
    return FALSE;
  g_clear_pointer(&self->relay, ds_relay_free);
  return TRUE;
}

static void
check_exit(DsLiveTarget *target, GError **error)
{
  GSubprocess *first = DS_LOCAL_LAUNCH(target)->first;
  gboolean signalled = g_subprocess_get_if_signaled(first);

  ds_process_check_exit(ds_target_get_name(DS_TARGET(target)),
                        signalled ? g_subprocess_get_term_sig(first) : 0,
                        signalled ? 0 : g_subprocess_get_exit_status(first), error);
}

static void
ds_local_launch_finalize(GObject *object)
{
  DsLocalLaunch *self = DS_LOCAL_LAUNCH(object);

  g_clear_pointer(&self->relay, ds_relay_free);
  g_clear_object(&self->first);
  g_array_unref(self->family.members);
  g_hash_table_unref(self->seen);
  g_free(self->id);
  g_free(self->mark);
  g_free(self->registry);
  G_OBJECT_CLASS(ds_local_launch_parent_class)->finalize(object);
}

static void
ds_local_launch_class_init(DsLocalLaunchClass *class)
{
  DsLiveTargetClass *target_class = DS_LIVE_TARGET_CLASS(class);

  G_OBJECT_CLASS(class)->finalize = ds_local_launch_finalize;
  target_class->watch = watch;
  target_class->run_began = run_began;
  target_class->finish = finish;
  target_class->check_exit = check_exit;
}

static void
ds_local_launch_init(DsLocalLaunch *self)
{
  g_autofree char *uuid = g_uuid_string_random();

  self->id = g_strdup_printf("%d-%s", (int)getpid(), uuid);
  self->mark = g_strconcat(DS_ENV_LAUNCH "=", self->id, NULL);
  self->family =
      (DsFamily){.mark = self->mark, .members = g_array_new(FALSE, FALSE, sizeof(DsProcessId))};
  self->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static GStrv
make_environment(const DsLocalLaunch *self, const DsCommandLine *command, GError **error)
{
  g_auto(GStrv) environment = g_get_environ();

  if (command->folder && *command->folder) {
    g_autofree char *folder = g_canonicalize_filename(command->folder, NULL);
    environment = g_environ_setenv(environment, "PWD", folder, TRUE);
  }
  for (const char *const *entry = command->environment; entry && *entry; entry++) {
    g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
    environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
  }
  environment = g_environ_setenv(environment, DS_ENV_LAUNCH, self->id, TRUE);
  return ds_environment_add_agent(&environment, error) ? g_steal_pointer(&environment) : NULL;
}

static void
on_first_exited(GObject *process, GAsyncResult *result, gpointer data)
{
  g_autoptr(DsLocalLaunch) self = data;
  self->first_exited = TRUE;
}

DsTarget *
ds_local_launch(const DsCommandLine *command, const DsTargetPlan *plan, DsRecorder *recorder,
                GError **error)
{
  const char *folder = command->folder && *command->folder ? command->folder : NULL;
  g_autoptr(DsLocalLaunch) self = g_object_new(DS_TYPE_LOCAL_LAUNCH, NULL);

  if (!ds_command_line_check(command, error))
    return NULL;
  g_auto(GStrv) environment = make_environment(self, command, error);
  if (!environment || !ds_executable_check(command->argv[0], folder, environment, error))
    return NULL;
  self->registry = g_strdup(g_environ_getenv(environment, DS_ENV_REGISTRY));

  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_SEARCH_PATH_FROM_ENVP |
                                (command->inherit_stdin ? G_SUBPROCESS_FLAGS_STDIN_INHERIT : 0));
  g_subprocess_launcher_set_environ(launcher, environment);
  if (folder)
    g_subprocess_launcher_set_cwd(launcher, folder);
  /* In a session of its own, Ctrl+C does not reach the program before its capture is stored. */
  g_subprocess_launcher_set_child_setup(launcher, ds_process_begin_session, NULL, NULL);
  int outputs[2];
  self->relay = ds_relay_new(outputs, recorder, error);
  if (!self->relay)
    return NULL;
  g_subprocess_launcher_take_stdout_fd(launcher, outputs[0]);
  g_subprocess_launcher_take_stderr_fd(launcher, outputs[1]);
  self->first = g_subprocess_launcher_spawnv(launcher, command->argv, error);
  if (!self->first)
    return NULL;

  const char *pid = g_subprocess_get_identifier(self->first);
  self->family.session = pid ? (int)g_ascii_strtoll(pid, NULL, 10) : 0;
  g_subprocess_wait_async(self->first, NULL, on_first_exited, g_object_ref(self));

  g_autofree char *name = g_filename_display_basename(command->argv[0]);
  ds_live_target_start(DS_LIVE_TARGET(self), name, plan, recorder);
  return DS_TARGET(g_steal_pointer(&self));
}
