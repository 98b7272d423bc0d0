/* Following a target's links: greeting them, restoring those that are lost, and the verdict. */
#include "config.h"

#include "remote/host/ds-live-target-private.h"

#include <glib/gi18n-lib.h>

#include "model/ds-error.h"

#define HANDSHAKE_TIMEOUT SECONDS(20)
#define STALL_TIMEOUT SECONDS(10) /* for a silent capture, once the recording is to stop */
#define LOSS_GRACE SECONDS(1)     /* before a cut is taken for a lost link, and not a crash */

static void
keep_first(GError **kept, const GError *error)
{
  if (error && !*kept)
    *kept = g_error_copy(error);
}

static void
greet(DsLiveTarget *self, Process *process, gint64 now)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  process->attached = now;
  if (!priv->last_run && priv->plan.time_limit > 0)
    priv->deadline = now + SECONDS(priv->plan.time_limit);
  priv->last_run = process->status.run;
  if (DS_LIVE_TARGET_GET_CLASS(self)->run_began)
    DS_LIVE_TARGET_GET_CLASS(self)->run_began(self, process->status.run);
  if (!ds_target_is_launched(DS_TARGET(self))) {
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
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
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
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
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
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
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
    if (ds_target_is_launched(DS_TARGET(self)) && !priv->stop_asked)
      ds_live_target_notify(self, "%s", status->error->message);
  } else if (status->error) {
    ds_live_target_fail(self, status->error);
  }
}

static void
supervise(DsLiveTarget *self, Process *process, gint64 now)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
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

DsTargetState
ds_live_target_follow_links(DsLiveTarget *self, gint64 now)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);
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
void
ds_live_target_give_verdict(DsLiveTarget *self, GError **error)
{
  DsLiveTargetPrivate *priv = ds_live_target_private(self);

  keep_first(error, priv->link_error);
  if (!*error && priv->ended_by_itself && ds_target_is_launched(DS_TARGET(self))) {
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
