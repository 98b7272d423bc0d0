#include "config.h"

#include "model/profile/ds-diagnoser.h"

#include <glib/gi18n-lib.h>

#include "model/ds-worker.h"

#define STALL_SECONDS 60

struct _DsDiagnoser {
  GObject parent;
  DsTarget *target;
  DsSession *session;
  DsWorker *worker;
  gint64 id;
  guint64 first_frame;
  double seconds;
  guint newest_run;
  gboolean is_stopping, has_drawn, has_stalled;
  guint stall_source;
  DsDiagnosis diagnosis;
};

typedef struct {
  DsSession *session;
  gint64 id;
  gboolean is_final, has_stalled;
} Request;

G_DEFINE_FINAL_TYPE(DsDiagnoser, ds_diagnoser, G_TYPE_OBJECT)

static guint changed_signal, finished_signal;

static void
request_free(gpointer data)
{
  g_object_unref(((Request *)data)->session);
  g_free(data);
}

static gpointer
weigh(gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;
  DsDiagnosis diagnosis;

  if (!ds_diagnosis_read_rounds(request->session, request->id, &diagnosis, error))
    return NULL;
  if (request->is_final && !diagnosis.run) {
    g_set_error(error, DS_ERROR, DS_ERROR_NO_FRAME, "%s",
                request->has_stalled
                    ? _("The program drew no frame for a minute")
                    : _("The program or the diagnosis ended before the experiments could begin"));
    return NULL;
  }

  g_autoptr(GBytes) report = ds_diagnosis_to_report(&diagnosis, request->id);
  if (request->is_final &&
      !ds_recorder_report(DS_RECORDER(request->session), diagnosis.run, 0, report, error))
    return NULL;
  return g_memdup2(&diagnosis, sizeof diagnosis);
}

static void
submit(DsDiagnoser *self, gboolean is_final)
{
  Request request = {g_object_ref(self->session), self->id, is_final, self->has_stalled};
  ds_worker_submit(self->worker, g_memdup2(&request, sizeof request));
}

static void
send_control(DsDiagnoser *self, gint64 id)
{
  DsBuffer out = {0};
  size_t mark = ds_topic_begin(&out, "trials");

  ds_tree_int(&out, "diagnosis", id);
  ds_tree_int(&out, "first_frame", (gint64)self->first_frame);
  g_autoptr(GBytes) command = ds_topic_end(&out, mark);
  if (ds_target_get_state(self->target) < DS_TARGET_ENDING)
    ds_target_control(self->target, command);
}

void
ds_diagnoser_stop(DsDiagnoser *self)
{
  if (self->is_stopping)
    return;
  self->is_stopping = TRUE;
  send_control(self, 0);
  submit(self, TRUE);
}

static gboolean
is_out_of_time(const DsDiagnoser *self)
{
  const DsDiagnosis *diagnosis = &self->diagnosis;
  return diagnosis->rounds >= DS_DIAGNOSIS_MIN_ROUNDS &&
         diagnosis->seconds * (diagnosis->rounds + 1) / diagnosis->rounds > self->seconds;
}

static void
on_weighed(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  g_autoptr(DsDiagnoser) self = g_object_ref(owner);

  if (result)
    self->diagnosis = *(DsDiagnosis *)result;
  if (((Request *)request)->is_final)
    g_signal_emit(self, finished_signal, 0, error);
  else if (error || self->diagnosis.is_settled || is_out_of_time(self))
    ds_diagnoser_stop(self);
  else
    g_signal_emit(self, changed_signal, 0);
}

static void
on_report_added(DsDiagnoser *self)
{
  if (!self->is_stopping)
    submit(self, FALSE);
}

/* A launcher may have come first, or the link may have been restored. An agent that has the order
 * already takes no notice. */
static void
on_run_changed(DsDiagnoser *self, guint run)
{
  if (run > self->newest_run && !self->is_stopping)
    send_control(self, self->id);
  self->newest_run = MAX(self->newest_run, run);
}

static void
on_run_ended(DsDiagnoser *self, guint run)
{
  if (run == self->diagnosis.run && self->diagnosis.rounds >= DS_DIAGNOSIS_MIN_ROUNDS)
    ds_diagnoser_stop(self);
}

static void
on_samples_added(DsDiagnoser *self)
{
  self->has_drawn = TRUE;
}

static gboolean
check_for_stall(gpointer data)
{
  DsDiagnoser *self = data;

  self->has_stalled = !self->has_drawn;
  self->has_drawn = FALSE;
  if (self->has_stalled)
    ds_diagnoser_stop(self);
  return G_SOURCE_CONTINUE;
}

static void
ds_diagnoser_finalize(GObject *object)
{
  DsDiagnoser *self = DS_DIAGNOSER(object);

  if (!self->is_stopping)
    send_control(self, 0);
  g_source_remove(self->stall_source);
  ds_worker_free(self->worker);
  g_object_unref(self->target);
  g_object_unref(self->session);
  G_OBJECT_CLASS(ds_diagnoser_parent_class)->finalize(object);
}

static void
ds_diagnoser_class_init(DsDiagnoserClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_diagnoser_finalize;
  changed_signal = g_signal_new("changed", DS_TYPE_DIAGNOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
  finished_signal = g_signal_new("finished", DS_TYPE_DIAGNOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
ds_diagnoser_init(DsDiagnoser *self)
{
  self->worker = ds_worker_new(weigh, on_weighed, self, request_free, g_free);
  self->id = g_get_real_time();
  self->stall_source = g_timeout_add_seconds(STALL_SECONDS, check_for_stall, self);
}

DsDiagnoser *
ds_diagnoser_new(DsTarget *target, DsSession *session, guint64 first_frame, double seconds)
{
  DsDiagnoser *self = g_object_new(DS_TYPE_DIAGNOSER, NULL);

  self->target = g_object_ref(target);
  self->session = g_object_ref(session);
  self->first_frame = first_frame;
  self->seconds = seconds;
  g_object_connect(session, "swapped-object-signal::report-added", on_report_added, self,
                   "swapped-object-signal::samples-added", on_samples_added, self,
                   "swapped-object-signal::run-changed", on_run_changed, self,
                   "swapped-object-signal::run-ended", on_run_ended, self, NULL);
  g_signal_connect_object(target, "ended", G_CALLBACK(ds_diagnoser_stop), self, G_CONNECT_SWAPPED);
  send_control(self, self->id);
  return self;
}

const DsDiagnosis *
ds_diagnoser_get_diagnosis(DsDiagnoser *self)
{
  return self->diagnosis.run ? &self->diagnosis : NULL;
}
