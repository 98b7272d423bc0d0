/* An app that is launched with the layer. A thread does all that waits for the device: it installs
 * the layer, starts the app, looks out for its processes, and in the end restores the device. */
#include "config.h"

#include "remote/host/adb/ds-android-private.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "model/ds-error.h"
#include "remote/host/adb/ds-adb-command.h"
#include "remote/host/adb/ds-android-layer.h"
#include "remote/host/adb/ds-logcat.h"

/* Looking costs the device a little, so it is rare while frames are being measured. */
#define QUICK_LOOK (100 * G_TIME_SPAN_MILLISECOND)
#define SLOW_LOOK (3 * G_TIME_SPAN_SECOND)
#define STOP_TIMEOUT (15 * G_TIME_SPAN_SECOND)
#define START_TIMEOUT (10 * G_TIME_SPAN_SECOND) /* for the app's process to appear */

#define DS_TYPE_ANDROID_LAUNCH (ds_android_launch_get_type())
G_DECLARE_FINAL_TYPE(DsAndroidLaunch, ds_android_launch, DS, ANDROID_LAUNCH, DsLiveTarget)

struct _DsAndroidLaunch {
  DsLiveTarget parent;
  DsAndroid *device;
  char *package, *component, *arguments; /* the last is quoted; `component` may be NULL */
  GStrv environment;
  DsLogcat *logcat;
  GThread *thread;
  GCancellable *stop;
  GCancellable *give_up; /* for what changes the device, and for cleaning up */
  gint64 stopped;
  gboolean had_links;

  GMutex lock;
  GCond wake;
  gboolean has_links, leave_running; /* for the thread; the rest is from it */
  GPtrArray *newcomers;              /* DsProgram */
  int pid;                           /* of the app's main process */
  gboolean starting, gone, done;
  GError *failure, *unrestored;
};

G_DEFINE_FINAL_TYPE(DsAndroidLaunch, ds_android_launch, DS_TYPE_LIVE_TARGET)

static gboolean
start_app(DsAndroidLaunch *self, GError **error)
{
  const char *serial = ds_android_get_serial(self->device);
  g_autofree char *component =
      self->component ? g_strdup(self->component)
                      : ds_adb_run(serial, self->stop, error,
                                   "pm resolve-activity --brief -a android.intent.action.MAIN -c "
                                   "android.intent.category.LAUNCHER %s | tail -n 1",
                                   self->package);
  if (!component)
    return FALSE;
  if (!strchr(component, '/')) {
    g_set_error(error, DS_ERROR, DS_ERROR_NOT_FOUND,
                _("“%s” has no launcher activity; name one, as in PACKAGE/ACTIVITY"),
                self->package);
    return FALSE;
  }

  /* Some versions of `am` report an error and exit with 0. */
  g_autofree char *quoted = g_shell_quote(component);
  g_autofree char *output =
      ds_adb_run(serial, self->give_up, error,
                 "said=$(am start -n %s%s 2>&1) && ! echo \"$said\" | grep -q ^Error || {\n"
                 "  echo \"$said\" >&2; exit 1; }",
                 quoted, self->arguments);
  if (!output)
    g_prefix_error(error, _("Cannot start “%s”: "), component);
  return output != NULL;
}

/* An app's further processes are called PACKAGE:NAME. Long names arrive cut short. */
static gboolean
is_ours(const DsAndroidLaunch *self, const DsProgram *program)
{
  g_autofree char *package = g_strndup(program->name, strcspn(program->name, ":"));
  return !program->problem && strncmp(package, self->package, DS_WIRE_NAME_SIZE - 1) == 0;
}

static gboolean
look(DsAndroidLaunch *self, GHashTable *seen, gint64 started)
{
  g_autofree char *pids = ds_adb_run(ds_android_get_serial(self->device), self->stop, NULL,
                                     "pidof %s || true", self->package);
  g_autoptr(GPtrArray) programs =
      pids ? ds_android_find_programs(self->device, seen, self->stop, NULL) : NULL;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  if (!programs)
    return FALSE;
  if (*pids)
    self->pid = (int)g_ascii_strtoll(pids, NULL, 10);
  self->gone = !*pids && (self->pid || g_get_monotonic_time() - started > START_TIMEOUT);
  while (programs->len > 0) {
    DsProgram *program = g_ptr_array_steal_index(programs, 0);
    if (program->problem && !self->failure && !self->has_links)
      g_set_error_literal(&self->failure, DS_ERROR, DS_ERROR_REFUSED, program->problem);
    if (!is_ours(self, program)) {
      ds_program_free(program);
      continue;
    }
    self->pid = self->pid ? self->pid : program->pid;
    self->gone = FALSE;
    g_ptr_array_add(self->newcomers, program);
  }
  return TRUE;
}

static void
look_out(DsAndroidLaunch *self, GHashTable *seen)
{
  const DsConnectOptions *options = ds_machine_get_options(DS_MACHINE(self->device));
  gint64 started = g_get_monotonic_time(), last_answer = started;

  while (!g_cancellable_is_cancelled(self->stop)) {
    gboolean answered = look(self, seen, started);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    gint64 now = g_get_monotonic_time();

    /* An open link does its own waiting for a device that is lost. */
    if (answered || self->has_links)
      last_answer = now;
    if (!self->failure && !answered && !self->has_links &&
        (now - last_answer) / G_TIME_SPAN_SECOND >= (self->had_links ? 0 : options->reconnect))
      g_set_error(&self->failure, DS_ERROR, DS_ERROR_FAILED, _("The connection to %s was lost"),
                  ds_android_get_serial(self->device));
    if (!g_cancellable_is_cancelled(self->stop))
      g_cond_wait_until(&self->wake, &self->lock, now + (self->has_links ? SLOW_LOOK : QUICK_LOOK));
  }
}

static gpointer
run_launch(gpointer data)
{
  DsAndroidLaunch *self = data;
  const char *serial = ds_android_get_serial(self->device);
  g_autoptr(GError) failure = NULL;
  g_autoptr(GError) unrestored = NULL;
  DsAndroidLayer *layer = ds_android_layer_install(
      serial, self->package, (const char *const *)self->environment, self->give_up, &failure);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) strangers =
      layer ? ds_android_find_programs(self->device, seen, self->stop, &failure) : NULL;

  if (strangers && start_app(self, &failure)) {
    g_mutex_lock(&self->lock);
    self->starting = TRUE;
    g_mutex_unlock(&self->lock);
    look_out(self, seen);
    if (!self->leave_running)
      g_free(ds_adb_run(serial, self->give_up, NULL, "am force-stop %s", self->package));
  }
  if (layer)
    ds_android_layer_remove(layer, self->give_up, &unrestored);

  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  if (!self->failure)
    self->failure = g_steal_pointer(&failure);
  self->unrestored = g_steal_pointer(&unrestored);
  self->done = TRUE;
  return NULL;
}

static gboolean
watch(DsLiveTarget *target, gboolean has_runs, gboolean has_links)
{
  DsAndroidLaunch *self = DS_ANDROID_LAUNCH(target);
  DsPorts ports = ds_android_get_ports(self->device);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  if (self->starting)
    ds_live_target_restart_wait(target);
  self->starting = FALSE;
  if (self->pid)
    ds_logcat_follow(self->logcat, self->pid);
  for (guint i = 0; i < self->newcomers->len; i++) {
    const DsProgram *program = self->newcomers->pdata[i];
    ds_logcat_follow(self->logcat, program->pid);
    ds_ports_link(&ports, target, program->pid, program->port);
    has_links = self->had_links = TRUE;
  }
  g_ptr_array_set_size(self->newcomers, 0);

  if (self->has_links && !has_links)
    g_cond_signal(&self->wake);
  self->has_links = has_links;
  if (self->failure)
    ds_live_target_fail(target, self->failure);
  return self->failure || !self->gone || has_links;
}

static void
run_began(DsLiveTarget *target, guint run)
{
  ds_logcat_set_run(DS_ANDROID_LAUNCH(target)->logcat, run);
}

static gboolean
finish(DsLiveTarget *target, DsProgramFate fate)
{
  DsAndroidLaunch *self = DS_ANDROID_LAUNCH(target);

  g_mutex_lock(&self->lock);
  if (!g_cancellable_is_cancelled(self->stop)) {
    self->leave_running = fate == DS_PROGRAM_LEAVE;
    self->stopped = g_get_monotonic_time();
    g_cancellable_cancel(self->stop);
    g_cond_signal(&self->wake);
  }
  gboolean done = self->done;
  g_mutex_unlock(&self->lock);
  if (g_get_monotonic_time() - self->stopped > STOP_TIMEOUT)
    g_cancellable_cancel(self->give_up);
  if (!ds_logcat_finish(self->logcat) || !done)
    return FALSE;

  g_autoptr(GBytes) unstored = ds_logcat_dup_unstored(self->logcat);
  if (unstored)
    g_signal_emit_by_name(self, "output", STDERR_FILENO, unstored);
  if (self->unrestored)
    ds_live_target_notify(
        target,
        _("The layer settings of %s could not be restored (%s); the device or the "
          "next connection will do it"),
        ds_android_get_serial(self->device),
        g_cancellable_is_cancelled(self->give_up) ? _("it has stopped answering")
                                                  : self->unrestored->message);
  return TRUE;
}

/* Android has no exit status, and kills apps as a matter of course: only its log tells a crash. */
static void
check_exit(DsLiveTarget *target, GError **error)
{
  DsAndroidLaunch *self = DS_ANDROID_LAUNCH(target);
  const char *crash = ds_logcat_get_crash(self->logcat);

  if (crash)
    g_set_error(error, DS_ERROR, DS_ERROR_PROGRAM_FAILED, _("“%s” crashed: %s"), self->package,
                crash);
}

static void
ds_android_launch_finalize(GObject *object)
{
  DsAndroidLaunch *self = DS_ANDROID_LAUNCH(object);

  g_thread_join(self->thread);
  ds_logcat_free(self->logcat);
  g_ptr_array_unref(self->newcomers);
  g_clear_error(&self->failure);
  g_clear_error(&self->unrestored);
  g_cond_clear(&self->wake);
  g_mutex_clear(&self->lock);
  g_object_unref(self->stop);
  g_object_unref(self->give_up);
  g_object_unref(self->device);
  g_strfreev(self->environment);
  g_free(self->package);
  g_free(self->component);
  g_free(self->arguments);
  G_OBJECT_CLASS(ds_android_launch_parent_class)->finalize(object);
}

static void
ds_android_launch_class_init(DsAndroidLaunchClass *class)
{
  DsLiveTargetClass *target_class = DS_LIVE_TARGET_CLASS(class);

  G_OBJECT_CLASS(class)->finalize = ds_android_launch_finalize;
  target_class->watch = watch;
  target_class->run_began = run_began;
  target_class->finish = finish;
  target_class->check_exit = check_exit;
}

static void
ds_android_launch_init(DsAndroidLaunch *self)
{
  g_mutex_init(&self->lock);
  g_cond_init(&self->wake);
  self->stop = g_cancellable_new();
  self->give_up = g_cancellable_new();
  self->newcomers = g_ptr_array_new_with_free_func((GDestroyNotify)ds_program_free);
}

static gboolean
check_command(const DsCommandLine *command, const char *package, GError **error)
{
  if (!ds_android_is_package_name(package)) {
    g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                _("“%s” is not the name of an Android package, such as com.example.game"),
                command->argv[0]);
    return FALSE;
  }
  if (command->folder && *command->folder) {
    g_set_error_literal(error, DS_ERROR, DS_ERROR_INVALID,
                        _("An Android app cannot be given a working folder"));
    return FALSE;
  }
  for (const char *const *entry = command->environment; entry && *entry; entry++) {
    if (!g_str_has_prefix(*entry, "DRAWSCOPE_") || strchr(*entry, '\n')) {
      g_set_error(error, DS_ERROR, DS_ERROR_INVALID,
                  _("An Android app cannot be given environment variables, such as %.*s"),
                  (int)strcspn(*entry, "="), *entry);
      return FALSE;
    }
  }
  return TRUE;
}

DsTarget *
ds_android_launch(DsMachine *machine, const DsCommandLine *command, const DsTargetPlan *plan,
                  DsRecorder *recorder, GError **error)
{
  const char *name = command->argv[0];
  g_autofree char *package = g_strndup(name, strcspn(name, "/"));

  if (!check_command(command, package, error))
    return NULL;
  GString *arguments = g_string_new(NULL);
  for (const char *const *word = command->argv + 1; *word; word++) {
    g_autofree char *quoted = g_shell_quote(*word);
    g_string_append_printf(arguments, " %s", quoted);
  }

  DsAndroidLaunch *self = g_object_new(DS_TYPE_ANDROID_LAUNCH, NULL);
  self->device = g_object_ref(DS_ANDROID(machine));
  self->package = g_steal_pointer(&package);
  self->component = strchr(name, '/') ? g_strdup(name) : NULL;
  self->arguments = g_string_free(arguments, FALSE);
  self->environment = g_strdupv((char **)command->environment);
  self->logcat = ds_logcat_new(ds_android_get_serial(self->device), recorder);
  self->thread = g_thread_new("ds-android", run_launch, self);
  ds_live_target_start(DS_LIVE_TARGET(self), self->package, plan, recorder);
  return DS_TARGET(self);
}
