/* A program launched on another machine, with every process that it starts. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <signal.h>

#include "model/ds-error.h"
#include "remote/host/ds-processes.h"
#include "remote/host/ds-relay.h"
#include "remote/host/machine/ds-shell-keeper.h"

#define LAST_TRY (2 * G_TIME_SPAN_SECOND) /* for a machine that is out of reach */

#define DS_TYPE_SHELL_LAUNCH (ds_shell_launch_get_type())
G_DECLARE_FINAL_TYPE(DsShellLaunch, ds_shell_launch, DS, SHELL_LAUNCH, DsLiveTarget)

struct _DsShellLaunch {
  DsLiveTarget parent;
  DsShellMachine *machine;
  DsKeeper *keeper;
  DsRelay *relay;
  int status;
  gboolean overflowed;
  gint64 last_activity, last_sound, finishing_since, killed;
};

G_DEFINE_FINAL_TYPE(DsShellLaunch, ds_shell_launch, DS_TYPE_LIVE_TARGET)

static const DsConnectOptions *
get_options(DsShellLaunch *self)
{
  return ds_machine_get_options(DS_MACHINE(self->machine));
}

static const char *
get_address(DsShellLaunch *self)
{
  return ds_machine_get_address(DS_MACHINE(self->machine))->text;
}

/* While there are links, they are the ones to decide that the machine is lost: on a slow
 * connection, the keeper's answers wait behind a capture. */
static void
mind_contact(DsShellLaunch *self, const DsKeeperNews *news, gboolean has_links, gint64 now)
{
  gint64 patience = MAX(get_options(self)->reconnect * G_TIME_SPAN_SECOND, LAST_TRY);

  if (!news->error || has_links) {
    self->last_sound = now;
    return;
  }
  if (!news->done && now - self->last_sound < patience)
    return;
  g_autoptr(GError) error =
      g_error_new(DS_ERROR, DS_ERROR_FAILED, _("The link to “%s” was lost, and not restored: %s"),
                  ds_target_get_name(DS_TARGET(self)), news->error->message);
  ds_live_target_fail(DS_LIVE_TARGET(self), error);
}

static void
mind_output(DsShellLaunch *self, const DsKeeperNews *news)
{
  if (news->overflows == 0 || self->overflowed)
    return;
  self->overflowed = TRUE;
  ds_live_target_notify(DS_LIVE_TARGET(self),
                        _("“%s” writes so much that some of its output is lost"),
                        ds_target_get_name(DS_TARGET(self)));
}

static gboolean
watch(DsLiveTarget *target, gboolean has_runs, gboolean has_links)
{
  DsShellLaunch *self = DS_SHELL_LAUNCH(target);
  g_auto(DsKeeperNews) news = ds_keeper_take_news(self->keeper);
  gint64 now = g_get_monotonic_time();

  ds_relay_deliver(self->relay, DS_TARGET(self));
  if (!news.started) {
    self->last_activity = now;
    ds_live_target_restart_wait(target);
    if (news.error)
      ds_live_target_fail(target, news.error);
    return TRUE;
  }
  for (guint i = 0; news.newcomers && i < news.newcomers->len; i++)
    ds_shell_machine_link(self->machine, target,
                          &g_array_index(news.newcomers, DsRegistryEntry, i));
  mind_output(self, &news);
  mind_contact(self, &news, has_links, now);

  self->status = news.status;
  if (has_links || !news.exited)
    self->last_activity = now;
  gint64 idle = now - self->last_activity;
  if (!news.exited || news.deserted)
    return !news.deserted;
  if (news.status != 0)
    return idle < DS_LINGER_AFTER_RUNS;
  return news.writing || idle < (has_runs ? DS_LINGER_AFTER_RUNS : DS_LINGER_WITHOUT_RUNS);
}

static void
run_began(DsLiveTarget *target, guint run)
{
  ds_relay_set_run(DS_SHELL_LAUNCH(target)->relay, run);
}

static gboolean
has_given_up(DsShellLaunch *self, const DsKeeperNews *news, DsProgramFate fate)
{
  gint64 now = g_get_monotonic_time();

  if (!self->finishing_since)
    self->finishing_since = now;
  if (fate == DS_PROGRAM_KILL && !self->killed)
    self->killed = now;
  if (self->killed && now - self->killed > DS_UNKILLABLE_TIMEOUT)
    return TRUE;
  if (news->error && !g_error_matches(news->error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    return now - self->finishing_since > LAST_TRY;
  return now - MAX(news->last_contact, self->finishing_since) >
         get_options(self)->timeout * G_TIME_SPAN_SECOND;
}

static gboolean
finish(DsLiveTarget *target, DsProgramFate fate)
{
  DsShellLaunch *self = DS_SHELL_LAUNCH(target);

  if (self->keeper) {
    ds_keeper_finish(self->keeper, fate);
    g_auto(DsKeeperNews) news = ds_keeper_take_news(self->keeper);
    mind_output(self, &news);
    if (!news.started || news.done || has_given_up(self, &news, fate)) {
      if (news.started && fate != DS_PROGRAM_LEAVE && !news.deserted)
        ds_live_target_notify(target, _("“%s” could not be ended, and may still be running at %s"),
                              ds_target_get_name(DS_TARGET(self)), get_address(self));
      g_clear_pointer(&self->keeper, ds_keeper_release);
      ds_relay_stop(self->relay);
    }
  }
  if (ds_relay_deliver(self->relay, DS_TARGET(self)) || self->keeper)
    return FALSE;
  g_clear_pointer(&self->relay, ds_relay_free);
  g_clear_object(&self->machine);
  return TRUE;
}

/* A shell reports a signal as a status, so the two cannot be told apart. */
static void
check_exit(DsLiveTarget *target, GError **error)
{
  int status = DS_SHELL_LAUNCH(target)->status;
  gboolean signalled = status > 128 && status <= 128 + SIGSYS;

  ds_process_check_exit(ds_target_get_name(DS_TARGET(target)), signalled ? status - 128 : 0, status,
                        error);
}

static void
ds_shell_launch_class_init(DsShellLaunchClass *class)
{
  DsLiveTargetClass *target_class = DS_LIVE_TARGET_CLASS(class);

  target_class->watch = watch;
  target_class->run_began = run_began;
  target_class->finish = finish;
  target_class->check_exit = check_exit;
}

static void
ds_shell_launch_init(DsShellLaunch *self)
{
}

DsTarget *
ds_shell_launch(DsMachine *machine, const DsCommandLine *command, const DsTargetPlan *plan,
                DsRecorder *recorder, GError **error)
{
  int outputs[2];
  DsRelay *relay = ds_relay_new(outputs, recorder, error);
  if (!relay)
    return NULL;

  DsShellLaunch *self = g_object_new(DS_TYPE_SHELL_LAUNCH, NULL);
  g_autofree char *name = g_filename_display_basename(command->argv[0]);
  self->machine = g_object_ref(DS_SHELL_MACHINE(machine));
  self->relay = relay;
  self->last_activity = self->last_sound = g_get_monotonic_time();
  self->keeper = ds_keeper_new(self->machine, command, outputs);
  ds_live_target_start(DS_LIVE_TARGET(self), name, plan, recorder);
  return DS_TARGET(self);
}
