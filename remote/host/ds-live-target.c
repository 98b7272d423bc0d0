/* Links work in their own threads and are only looked at from here, on a timer, so all that follows
 * runs in the main context. */
#include "config.h"

#include "remote/host/ds-live-target-private.h"

#include <glib/gi18n-lib.h>

#define TICK_MS 30
#define LIMIT_GRACE SECONDS(5) /* for other processes, once one is at the frame limit */
#define KILL_TIMEOUT SECONDS(3)

static void target_init(DsTargetInterface *iface);

G_DEFINE_TYPE_WITH_CODE(DsLiveTarget, ds_live_target, G_TYPE_OBJECT,
                        G_ADD_PRIVATE(DsLiveTarget)
                            G_IMPLEMENT_INTERFACE(DS_TYPE_TARGET, target_init))

DsLiveTargetPrivate *
ds_live_target_private(gpointer self)
{
  return ds_live_target_get_instance_private(self);
}

static void
process_free(gpointer data)
{
  Process *process = data;
  ds_link_free(process->link);
  g_free(process);
}

static void
ds_live_target_finalize(GObject *object)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(object);

  g_ptr_array_unref(priv->processes);
  g_ptr_array_unref(priv->controls);
  g_array_unref(priv->planned);
  g_array_unref(priv->missed);
  ds_watch_clear(&priv->plan.watch);
  g_clear_object(&priv->recorder);
  g_clear_error(&priv->link_error);
  g_clear_error(&priv->refusal);
  g_clear_error(&priv->incomplete);
  g_free(priv->name);
  G_OBJECT_CLASS(ds_live_target_parent_class)->finalize(object);
}

static void
ds_live_target_class_init(DsLiveTargetClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_live_target_finalize;
}

static void
ds_live_target_init(DsLiveTarget *self)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
  priv->processes = g_ptr_array_new_with_free_func(process_free);
  priv->controls = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  priv->planned = g_array_new(FALSE, FALSE, sizeof(DsCaptureRequest));
  priv->missed = g_array_new(FALSE, FALSE, sizeof(guint64));
}

static gboolean
is_launched(DsTarget *self)
{
  return DS_LIVE_TARGET_GET_CLASS(self)->watch != NULL;
}

void
ds_live_target_notify(DsLiveTarget *self, const char *format, ...)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (priv->last_run)
    ds_recorder_log(priv->recorder, priv->last_run, "warning", "host", text);
  g_signal_emit_by_name(self, "notice", text);
}

void
ds_live_target_attach(DsLiveTarget *self, const DsEndpoint *endpoint)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
  DsTargetPlan plan = priv->plan;
  Process *process = g_new0(Process, 1);

  plan.captures = (const DsCaptureRequest *)priv->planned->data;
  plan.n_captures = priv->planned->len;
  plan.controls = priv->controls;
  for (guint i = 0; i < plan.n_captures; i++)
    process->requests += plan.captures[i].frame == 0;
  process->frame_limit = plan.frame_limit;
  process->link = ds_link_new(endpoint, &plan, priv->recorder);
  g_ptr_array_add(priv->processes, process);
  g_array_set_size(priv->planned, priv->missed->len);
  g_ptr_array_set_size(priv->controls, (int)priv->n_planned_controls);
}

static void
stop(DsLiveTargetPrivate *priv, DsProgramFate fate)
{
  if (priv->stop_asked)
    return;
  priv->stop_asked = g_get_monotonic_time();
  priv->fate = fate;
  for (guint i = 0; i < priv->processes->len; i++)
    ds_link_stop(((Process *)priv->processes->pdata[i])->link, FALSE);
}

void
ds_live_target_fail(DsLiveTarget *self, const GError *error)
{
  if (!ds_live_target_private(self)->link_error)
    ds_live_target_private(self)->link_error = g_error_copy(error);
  stop(ds_live_target_private(self), DS_PROGRAM_ASK_TO_END);
}

void
ds_live_target_restart_wait(DsLiveTarget *self)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  priv->started = g_get_monotonic_time();
  /* The limit counts from the first attach; this one is for a program that never gets there. */
  if (priv->plan.time_limit > 0)
    priv->deadline = priv->started + MAX(SECONDS(priv->plan.time_limit), 2 * PATIENCE);
}

static void
keep_watch(DsLiveTarget *self, gint64 now)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
  DsLiveTargetClass *class = DS_LIVE_TARGET_GET_CLASS(self);
  gboolean more = class->watch && class->watch(self, priv->last_run != 0, priv->processes->len > 0);
  gboolean idle = priv->processes->len == 0;

  if ((priv->limit_reached && (idle || now - priv->limit_reached > LIMIT_GRACE)) ||
      (priv->deadline && now >= priv->deadline)) {
    stop(priv, DS_PROGRAM_ASK_TO_END);
  } else if (idle && !more) {
    priv->ended_by_itself = TRUE;
    stop(priv, DS_PROGRAM_LEAVE);
  } else if (!priv->last_run && !priv->warned && now - priv->started > PATIENCE) {
    priv->warned = TRUE;
    ds_live_target_notify(self, _("Still waiting for “%s” to make an OpenGL context current"),
                          priv->name);
  }
}

static gboolean
finish_program(DsLiveTarget *self, gint64 now)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  if (!priv->links_closed)
    priv->links_closed = now;
  if (priv->fate == DS_PROGRAM_ASK_TO_END &&
      (priv->hurry || now - priv->links_closed > KILL_TIMEOUT))
    priv->fate = DS_PROGRAM_KILL;
  return !DS_LIVE_TARGET_GET_CLASS(self)->finish ||
         DS_LIVE_TARGET_GET_CLASS(self)->finish(self, priv->fate);
}

static gboolean
tick(gpointer data)
{
  DsLiveTarget *self = data;
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
  gint64 now = g_get_monotonic_time();
  g_autoptr(GError) error = NULL;

  DsTargetState state = ds_live_target_follow_links(self, now);
  if (!priv->stop_asked)
    keep_watch(self, now);
  if (priv->stop_asked)
    state =
        priv->processes->len == 0 && finish_program(self, now) ? DS_TARGET_ENDED : DS_TARGET_ENDING;

  if (state == DS_TARGET_ENDED) {
    ds_live_target_give_verdict(self, &error);
    if (error && priv->last_run)
      ds_recorder_log(priv->recorder, priv->last_run, "error", "host", error->message);
    if (!error && priv->most_frames == 0)
      ds_live_target_notify(self,
                            _("“%s” never ended a frame. If it never presents, choose another "
                              "frame delimiter (--delimiter)"),
                            priv->name);
    g_clear_object(&priv->recorder);
  }
  if (state != priv->state) {
    priv->state = state;
    g_signal_emit_by_name(self, "changed");
  }
  if (state != DS_TARGET_ENDED)
    return G_SOURCE_CONTINUE;
  g_signal_emit_by_name(self, "ended", error);
  return G_SOURCE_REMOVE;
}

static void
plan_capture(DsLiveTargetPrivate *priv, DsCaptureRequest request)
{
  request.level = g_intern_string(request.level);
  g_array_append_val(priv->planned, request);
}

static void
watch(DsTarget *self, const DsWatch *change)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  for (guint i = 0; i < priv->processes->len; i++)
    ds_link_watch(((Process *)priv->processes->pdata[i])->link, change);
  ds_watch_merge(&priv->plan.watch, change);
}

static const DsWatch *
get_watch(DsTarget *self)
{
  return &ds_live_target_private(self)->plan.watch;
}

static void
control(DsTarget *self, GBytes *command)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  if (priv->processes->len == 0)
    g_ptr_array_add(priv->controls, g_bytes_ref(command));
  for (guint i = 0; i < priv->processes->len; i++)
    ds_link_control(((Process *)priv->processes->pdata[i])->link, command);
}

void
ds_live_target_start(DsLiveTarget *self, const char *name, const DsTargetPlan *plan,
                     DsRecorder *recorder)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  priv->name = g_utf8_make_valid(name, -1);
  priv->recorder = g_object_ref(recorder);
  if (plan) {
    priv->plan = (DsTargetPlan){.frame_limit = plan->frame_limit, .time_limit = plan->time_limit};
    priv->plan.config = plan->config;
    priv->plan.config.delimiter = g_intern_string(plan->config.delimiter);
    watch(DS_TARGET(self), &plan->watch);
    for (guint i = 0; plan->controls && i < plan->controls->len; i++)
      control(DS_TARGET(self), plan->controls->pdata[i]);
    priv->n_planned_controls = priv->controls->len;
  }
  for (guint i = 0; plan && i < plan->n_captures; i++) {
    guint64 frame = MAX(plan->captures[i].frame, 1);
    plan_capture(priv, plan->captures[i]);
    g_array_append_val(priv->missed, frame);
  }

  ds_live_target_restart_wait(self);
  g_timeout_add_full(G_PRIORITY_DEFAULT, TICK_MS, tick, g_object_ref(self), g_object_unref);
}

static DsTargetState
get_state(DsTarget *self)
{
  return ds_live_target_private(self)->state;
}

static const char *
get_name(DsTarget *self)
{
  return ds_live_target_private(self)->name;
}

static void
capture(DsTarget *self, const DsCaptureRequest *request)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  if (priv->processes->len == 0)
    plan_capture(priv, *request);
  for (guint i = 0; i < priv->processes->len; i++) {
    Process *process = priv->processes->pdata[i];
    if (request->frame == 0)
      process->requests = MAX(process->requests, process->status.requests_done) + 1;
    ds_link_capture(process->link, request);
  }
}

static void
cancel_capture(DsTarget *self)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  g_array_set_size(priv->planned, 0);
  g_array_set_size(priv->missed, 0);
  for (guint i = 0; i < priv->processes->len; i++) {
    Process *process = priv->processes->pdata[i];
    process->requests = 0;
    ds_link_cancel_capture(process->link);
  }
}

static void
stop_for_user(DsTarget *self, DsProgramFate fate)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
  priv->hurry = priv->stop_asked != 0;
  stop(priv, fate);
}

static void
detach(DsTarget *self)
{
  stop_for_user(self, DS_PROGRAM_LEAVE);
}

static void
end(DsTarget *self)
{
  stop_for_user(self, DS_PROGRAM_ASK_TO_END);
}

static void
target_init(DsTargetInterface *iface)
{
  iface->get_state = get_state;
  iface->get_name = get_name;
  iface->is_launched = is_launched;
  iface->capture = capture;
  iface->cancel_capture = cancel_capture;
  iface->watch = watch;
  iface->get_watch = get_watch;
  iface->control = control;
  iface->detach = detach;
  iface->end = end;
}
