/* Links work in their own threads and are only looked at from here, on a timer, so all that follows
 * runs in the main context. */
#include "config.h"

#include "remote/host/ds-live-target.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

#define TICK_MS 30
#define SECONDS(n) ((gint64)((n)*G_TIME_SPAN_SECOND))
#define PATIENCE SECONDS(5) /* before saying that nothing is happening */
#define HANDSHAKE_TIMEOUT SECONDS(20)
#define LIMIT_GRACE SECONDS(5)    /* for other processes, once one is at the frame limit */
#define STALL_TIMEOUT SECONDS(10) /* for a silent capture, once the recording is to stop */
#define LOSS_GRACE SECONDS(1)     /* before a cut is taken for a lost link, and not a crash */
#define KILL_TIMEOUT SECONDS(3)

typedef struct {
  DsLink *link;
  DsLinkStatus status;
  guint requests; /* the value of `requests_done` at which no capture is due */
  gint64 attached;
  gboolean warned;
  guint64 frame_limit;
  guint lost_run; /* the run that was cut, if this link takes its place */
  gint64 lost;
} Process;

typedef struct {
  char *name;
  DsRecorder *recorder;
  DsTargetPlan plan;
  GArray *planned; /* DsCaptureRequest: the plan's, then those made before any process came */
  GArray *missed;  /* guint64, for each of the plan's: a frame that no process has stored, or 0 */
  GPtrArray *controls; /* GBytes: the plan's, then those sent before any process came */
  guint n_planned_controls;
  GPtrArray *processes; /* those whose link is open */
  DsTargetState state;

  guint last_run;
  guint64 most_frames;
  GError *link_error, *refusal, *incomplete;
  gboolean cut, lost, warned;

  gint64 started, deadline; /* monotonic, as are all times here; 0 for never */
  gint64 limit_reached, stop_asked, links_closed;
  gboolean ended_by_itself, hurry;
  DsProgramFate fate;
} DsLiveTargetPrivate;

static void target_init(DsTargetInterface *iface);

G_DEFINE_TYPE_WITH_CODE(DsLiveTarget, ds_live_target, G_TYPE_OBJECT,
                        G_ADD_PRIVATE(DsLiveTarget)
                            G_IMPLEMENT_INTERFACE(DS_TYPE_TARGET, target_init))

static DsLiveTargetPrivate *
private_of(gpointer self)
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
  DsLiveTargetPrivate *priv = private_of(object);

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
  DsLiveTargetPrivate *priv = private_of(self);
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
  DsLiveTargetPrivate *priv = private_of(self);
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
  DsLiveTargetPrivate *priv = private_of(self);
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

static void
keep_first(GError **kept, const GError *error)
{
  if (error && !*kept)
    *kept = g_error_copy(error);
}

void
ds_live_target_fail(DsLiveTarget *self, const GError *error)
{
  keep_first(&private_of(self)->link_error, error);
  stop(private_of(self), DS_PROGRAM_ASK_TO_END);
}

void
ds_live_target_restart_wait(DsLiveTarget *self)
{
  DsLiveTargetPrivate *priv = private_of(self);

  priv->started = g_get_monotonic_time();
  /* The limit counts from the first attach; this one is for a program that never gets there. */
  if (priv->plan.time_limit > 0)
    priv->deadline = priv->started + MAX(SECONDS(priv->plan.time_limit), 2 * PATIENCE);
}

static void
greet(DsLiveTarget *self, Process *process, gint64 now)
{
  DsLiveTargetPrivate *priv = private_of(self);

  process->attached = now;
  if (!priv->last_run && priv->plan.time_limit > 0)
    priv->deadline = now + SECONDS(priv->plan.time_limit);
  priv->last_run = process->status.run;
  if (DS_LIVE_TARGET_GET_CLASS(self)->run_began)
    DS_LIVE_TARGET_GET_CLASS(self)->run_began(self, process->status.run);
  if (!is_launched(DS_TARGET(self))) {
    g_free(priv->name);
    priv->name = g_utf8_make_valid(process->status.name, -1);
  }
  if (process->lost_run) {
    priv->lost = TRUE;
    process->warned = FALSE;
    ds_live_target_notify(
        self, _("The link to “%s” was lost and is restored; the session continues with run %u"),
        priv->name, process->status.run);
  }
}

static void
note_cut(DsLiveTargetPrivate *priv, guint run)
{
  priv->cut = TRUE;
  ds_recorder_log(priv->recorder, run, "error", "host",
                  _("The process crashed, was killed or lost its link"));
}

/* The agent numbers frames afresh for each link, so captures of numbered frames are not asked for
 * again: they would be of other frames. */
static gboolean
resume(DsLiveTarget *self, const Process *cut, gint64 now)
{
  DsLiveTargetPrivate *priv = private_of(self);
  DsTargetPlan plan = priv->plan;

  if (priv->stop_asked)
    return FALSE;
  plan.controls = priv->controls;
  if (cut->frame_limit)
    plan.frame_limit = cut->frame_limit - MIN(cut->status.frames, cut->frame_limit - 1);
  Process next = {.link = ds_link_resume(cut->link, &plan),
                  .frame_limit = plan.frame_limit,
                  .lost_run = cut->status.run,
                  .lost = now};
  if (next.link)
    g_ptr_array_add(priv->processes, g_memdup2(&next, sizeof next));
  return next.link != NULL;
}

static void
give_up_resuming(DsLiveTarget *self, const Process *process)
{
  DsLiveTargetPrivate *priv = private_of(self);
  const GError *cause = process->status.error;
  gboolean stopped = g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  if (g_error_matches(cause, DS_ERROR, DS_ERROR_NOT_FOUND)) {
    note_cut(priv, process->lost_run);
    return;
  }
  priv->lost = TRUE;
  if (stopped && priv->fate == DS_PROGRAM_LEAVE)
    return;
  g_autoptr(GError) error =
      g_error_new(DS_ERROR, DS_ERROR_FAILED, _("The link to “%s” was lost, and not restored: %s"),
                  priv->name, stopped ? _("The recording was stopped") : cause->message);
  ds_live_target_fail(self, error);
}

static void
take_results(DsLiveTarget *self, const Process *process, gint64 now)
{
  DsLiveTargetPrivate *priv = private_of(self);
  const DsLinkStatus *status = &process->status;

  if (process->lost_run && !status->run) {
    give_up_resuming(self, process);
    return;
  }
  priv->most_frames = MAX(priv->most_frames, status->frames);
  keep_first(&priv->incomplete, status->incomplete);
  for (guint i = 0; i < priv->missed->len && !process->lost_run; i++) {
    guint64 *missed = &g_array_index(priv->missed, guint64, i);
    guint64 frame = ds_link_find_missed_frame(process->link,
                                              &g_array_index(priv->planned, DsCaptureRequest, i));
    *missed = frame && *missed ? MAX(frame, *missed) : 0;
  }

  if (g_strcmp0(status->ending, "limit") == 0 && !priv->limit_reached)
    priv->limit_reached = now;
  if (g_strcmp0(status->ending, "cut") == 0 && !resume(self, process, now))
    note_cut(priv, status->run);

  /* One process of a launch may be gone before it is reached, and the others still matter. */
  gboolean unreachable = status->can_be_lost && status->error &&
                         status->error->domain != DS_ERROR && !priv->stop_asked &&
                         priv->processes->len == 1;
  if (status->error && !status->run && !unreachable &&
      !g_error_matches(status->error, DS_ERROR, DS_ERROR_REFUSED) &&
      !g_error_matches(status->error, DS_ERROR, DS_ERROR_FAILED)) {
    if (!g_error_matches(status->error, G_IO_ERROR, G_IO_ERROR_CANCELLED) || !priv->stop_asked)
      keep_first(&priv->refusal, status->error);
    if (is_launched(DS_TARGET(self)) && !priv->stop_asked)
      ds_live_target_notify(self, "%s", status->error->message);
  } else if (status->error) {
    ds_live_target_fail(self, status->error);
  }
}

static void
supervise(DsLiveTarget *self, Process *process, gint64 now)
{
  DsLiveTargetPrivate *priv = private_of(self);
  const DsLinkStatus *status = &process->status;

  if (process->lost_run && !status->run && !process->warned && now - process->lost > LOSS_GRACE) {
    process->warned = TRUE;
    ds_live_target_notify(self, _("The link to “%s” is lost; reconnecting"), priv->name);
  }
  if (!status->run && !status->can_be_lost && status->last_heard &&
      now - status->last_heard > HANDSHAKE_TIMEOUT)
    ds_link_stop(process->link, TRUE);
  if (priv->stop_asked &&
      (priv->hurry || now - MAX(status->last_heard, priv->stop_asked) > STALL_TIMEOUT))
    ds_link_stop(process->link, TRUE);

  if (status->run && !status->frames && !process->warned &&
      now - MAX(process->attached, status->last_heard) > PATIENCE) {
    process->warned = TRUE;
    ds_live_target_notify(self,
                          _("“%s” has not ended a frame yet. If it never presents, choose another "
                            "frame delimiter (--delimiter)"),
                          priv->name);
  }
}

static DsTargetState
follow_links(DsLiveTarget *self, gint64 now)
{
  DsLiveTargetPrivate *priv = private_of(self);
  DsTargetState state = DS_TARGET_WAITING;

  for (guint i = 0; i < priv->processes->len;) {
    Process *process = priv->processes->pdata[i];
    process->status = ds_link_get_status(process->link);
    if (process->status.run && !process->attached)
      greet(self, process, now);
    if (process->status.closed) {
      take_results(self, process, now);
      g_ptr_array_remove_index(priv->processes, i);
      continue;
    }
    supervise(self, process, now);
    if (process->status.run)
      state =
          MAX(state, process->status.capturing || process->status.requests_done < process->requests
                         ? DS_TARGET_CAPTURING
                         : DS_TARGET_RUNNING);
    i++;
  }
  return state;
}

static void
keep_watch(DsLiveTarget *self, gint64 now)
{
  DsLiveTargetPrivate *priv = private_of(self);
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

static void
explain_missed_frame(const DsLiveTargetPrivate *priv, guint64 frame, GError **error)
{
  if (priv->lost) {
    g_set_error(error, DS_ERROR, DS_ERROR_NO_FRAME,
                _("The link to “%s” was lost before frame %llu was captured"), priv->name,
                (unsigned long long)frame);
    return;
  }
  g_autofree char *cause =
      g_strdup_printf(priv->ended_by_itself
                          ? ngettext("“%s” ended after %llu frame, before frame %llu was captured",
                                     "“%s” ended after %llu frames, before frame %llu was captured",
                                     priv->most_frames)
                          : ngettext("The recording of “%s” was stopped after %llu frame, before "
                                     "frame %llu was captured",
                                     "The recording of “%s” was stopped after %llu frames, before "
                                     "frame %llu was captured",
                                     priv->most_frames),
                      priv->name, (unsigned long long)priv->most_frames, (unsigned long long)frame);
  g_set_error(
      error, DS_ERROR, DS_ERROR_NO_FRAME,
      priv->most_frames > 1
          ? "%s"
          : _("%s. If it draws but never presents, choose another frame delimiter (--delimiter)"),
      cause);
}

/* Names the first cause: a crash, say, rather than the capture that it cut short. */
static void
give_verdict(DsLiveTarget *self, GError **error)
{
  DsLiveTargetPrivate *priv = private_of(self);

  keep_first(error, priv->link_error);
  if (!*error && priv->ended_by_itself && is_launched(DS_TARGET(self))) {
    DS_LIVE_TARGET_GET_CLASS(self)->check_exit(self, error);
    if (*error && !priv->last_run) {
      g_autoptr(GError) exit = g_steal_pointer(error);
      g_set_error(error, exit->domain, exit->code, _("%s, and never used OpenGL"), exit->message);
    }
  } else if (!*error && priv->ended_by_itself && priv->cut) {
    g_set_error(error, DS_ERROR, DS_ERROR_PROGRAM_FAILED,
                _("“%s” crashed, was killed or lost its link"), priv->name);
  }

  if (!priv->last_run) {
    keep_first(error, priv->refusal);
    if (!*error)
      g_set_error(error, DS_ERROR, DS_ERROR_NO_GRAPHICS,
                  _("“%s” never used OpenGL: it made no GLX or EGL context current"), priv->name);
  }
  if (priv->missed->len > 0 && !*error && priv->incomplete)
    g_set_error(error, DS_ERROR, DS_ERROR_INCOMPLETE,
                priv->cut    ? _("A process crashed or was killed. %s")
                : priv->lost ? _("The link was lost. %s")
                             : "%s",
                priv->incomplete->message);
  for (guint i = 0; i < priv->missed->len && !*error; i++)
    if (g_array_index(priv->missed, guint64, i))
      explain_missed_frame(priv, g_array_index(priv->missed, guint64, i), error);
}

static gboolean
finish_program(DsLiveTarget *self, gint64 now)
{
  DsLiveTargetPrivate *priv = private_of(self);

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
  DsLiveTargetPrivate *priv = private_of(self);
  gint64 now = g_get_monotonic_time();
  g_autoptr(GError) error = NULL;

  DsTargetState state = follow_links(self, now);
  if (!priv->stop_asked)
    keep_watch(self, now);
  if (priv->stop_asked)
    state =
        priv->processes->len == 0 && finish_program(self, now) ? DS_TARGET_ENDED : DS_TARGET_ENDING;

  if (state == DS_TARGET_ENDED) {
    give_verdict(self, &error);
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
configure(DsTarget *self, const DsTargetConfig *config)
{
  DsLiveTargetPrivate *priv = private_of(self);

  priv->plan.config = (DsTargetConfig){g_intern_string(config->delimiter), config->force_source};
  for (guint i = 0; i < priv->processes->len; i++)
    ds_link_configure(((Process *)priv->processes->pdata[i])->link, config);
}

static void
watch(DsTarget *self, const DsWatch *change)
{
  DsLiveTargetPrivate *priv = private_of(self);

  for (guint i = 0; i < priv->processes->len; i++)
    ds_link_watch(((Process *)priv->processes->pdata[i])->link, change);
  ds_watch_merge(&priv->plan.watch, change);
}

static const DsWatch *
get_watch(DsTarget *self)
{
  return &private_of(self)->plan.watch;
}

static void
control(DsTarget *self, GBytes *command)
{
  DsLiveTargetPrivate *priv = private_of(self);

  if (priv->processes->len == 0)
    g_ptr_array_add(priv->controls, g_bytes_ref(command));
  for (guint i = 0; i < priv->processes->len; i++)
    ds_link_control(((Process *)priv->processes->pdata[i])->link, command);
}

void
ds_live_target_start(DsLiveTarget *self, const char *name, const DsTargetPlan *plan,
                     DsRecorder *recorder)
{
  DsLiveTargetPrivate *priv = private_of(self);

  priv->name = g_utf8_make_valid(name, -1);
  priv->recorder = g_object_ref(recorder);
  if (plan) {
    priv->plan = (DsTargetPlan){.frame_limit = plan->frame_limit, .time_limit = plan->time_limit};
    configure(DS_TARGET(self), &plan->config);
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
  return private_of(self)->state;
}

static const char *
get_name(DsTarget *self)
{
  return private_of(self)->name;
}

static void
capture(DsTarget *self, const DsCaptureRequest *request)
{
  DsLiveTargetPrivate *priv = private_of(self);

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
  DsLiveTargetPrivate *priv = private_of(self);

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
  DsLiveTargetPrivate *priv = private_of(self);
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
  iface->configure = configure;
  iface->watch = watch;
  iface->get_watch = get_watch;
  iface->control = control;
  iface->detach = detach;
  iface->end = end;
}
