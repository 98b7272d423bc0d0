#include "model/profile/ds-profiling.h"

#include "model/ds-worker.h"

struct _DsProfiling {
  GObject parent;
  DsSelection *selection; /* the owner */
  GSignalGroup *session_signals, *target_signals;

  DsWorker *profile_loader;
  DsProfile *profile;
  GError *profile_error;
  gboolean is_loading;
  gboolean is_waiting;
  guint awaited; /* the capture that is waited for, once it has arrived */

  DsWorker *diagnosis_loader;
  GArray *diagnoses;
  GError *diagnosis_error;
  DsDiagnoser *diagnoser;
};

G_DEFINE_FINAL_TYPE(DsProfiling, ds_profiling, G_TYPE_OBJECT)

static guint profile_signal, diagnosis_signal;

static void
set_error(GError **kept, const GError *error)
{
  g_clear_error(kept);
  *kept = error ? g_error_copy(error) : NULL;
}

static gpointer
load_profile(gpointer capture, GCancellable *cancellable, GError **error)
{
  return ds_profile_load(capture, error);
}

static void
on_profile_loaded(gpointer owner, gpointer capture, gpointer profile, const GError *error)
{
  DsProfiling *self = owner;
  const DsProfileInfo *old = self->profile ? ds_profile_get_info(self->profile) : NULL;
  gboolean is_absent = g_error_matches(error, DS_ERROR, DS_ERROR_UNAVAILABLE);

  /* Reports on other topics lead here too. */
  if (!self->is_loading &&
      (profile ? old && old->pending == ds_profile_get_info(profile)->pending : is_absent))
    return;
  g_clear_pointer(&self->profile, ds_profile_unref);
  self->profile = profile ? ds_profile_ref(profile) : NULL;
  set_error(&self->profile_error, is_absent ? NULL : error);
  self->is_loading = FALSE;
  if (self->awaited && (!is_absent || !ds_capture_get_info(capture)->complete ||
                        ds_capture_get_number(capture) != self->awaited))
    self->is_waiting = FALSE;
  g_signal_emit(self, profile_signal, 0);
}

static void
reload_profile(DsProfiling *self)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);

  if (capture)
    ds_worker_submit(self->profile_loader, g_object_ref(capture));
}

static void
on_capture_changed(DsProfiling *self)
{
  ds_worker_cancel(self->profile_loader);
  g_clear_pointer(&self->profile, ds_profile_unref);
  g_clear_error(&self->profile_error);
  self->is_loading = ds_selection_get_capture(self->selection) != NULL;
  reload_profile(self);
  g_signal_emit(self, profile_signal, 0);
}

static void
on_capture_finished(DsProfiling *self, guint capture)
{
  if (!self->awaited)
    self->awaited = capture;
}

static void
stop_waiting(DsProfiling *self)
{
  self->is_waiting = FALSE;
  g_signal_emit(self, profile_signal, 0);
}

void
ds_profiling_profile_frame(DsProfiling *self, DsTarget *target, const DsCaptureRequest *request)
{
  g_autoptr(GBytes) command = ds_profile_new_control("next");

  ds_target_control(target, command);
  ds_target_capture(target, request);
  g_signal_group_set_target(self->target_signals, target);
  self->is_waiting = TRUE;
  self->awaited = 0;
  g_signal_emit(self, profile_signal, 0);
}

void
ds_profiling_cancel(DsProfiling *self, DsTarget *target)
{
  g_autoptr(GBytes) command = ds_profile_new_control("none");

  ds_target_control(target, command);
  stop_waiting(self);
}

static gpointer
load_diagnoses(gpointer session, GCancellable *cancellable, GError **error)
{
  return ds_diagnosis_read_all(session, error);
}

static void
on_diagnoses_loaded(gpointer owner, gpointer session, gpointer diagnoses, const GError *error)
{
  DsProfiling *self = owner;

  g_clear_pointer(&self->diagnoses, g_array_unref);
  self->diagnoses =
      diagnoses ? g_array_ref(diagnoses) : g_array_new(FALSE, FALSE, sizeof(DsDiagnosis));
  if (error)
    set_error(&self->diagnosis_error, error);
  g_signal_emit(self, diagnosis_signal, 0);
}

static void
reload_diagnoses(DsProfiling *self)
{
  DsSession *session = ds_selection_get_session(self->selection);

  g_clear_object(&self->diagnoser);
  g_clear_pointer(&self->diagnoses, g_array_unref);
  ds_worker_cancel(self->diagnosis_loader);
  if (session)
    ds_worker_submit(self->diagnosis_loader, g_object_ref(session));
  g_signal_emit(self, diagnosis_signal, 0);
}

static void
on_diagnoser_changed(DsProfiling *self)
{
  g_signal_emit(self, diagnosis_signal, 0);
}

static void
on_diagnoser_finished(DsProfiling *self, const GError *error)
{
  set_error(&self->diagnosis_error, error);
  reload_diagnoses(self);
}

void
ds_profiling_diagnose(DsProfiling *self, DsTarget *target)
{
  g_return_if_fail(self->diagnoser == NULL);

  g_clear_error(&self->diagnosis_error);
  self->diagnoser =
      ds_diagnoser_new(target, ds_selection_get_session(self->selection), 0, DS_DIAGNOSIS_SECONDS);
  g_object_connect(self->diagnoser, "swapped-object-signal::changed", on_diagnoser_changed, self,
                   "swapped-object-signal::finished", on_diagnoser_finished, self, NULL);
  on_diagnoser_changed(self);
}

static void
on_session_changed(DsProfiling *self)
{
  g_signal_group_set_target(self->session_signals, ds_selection_get_session(self->selection));
  self->is_waiting = FALSE;
  g_clear_error(&self->diagnosis_error);
  on_capture_changed(self);
  reload_diagnoses(self);
}

DsProfiling *
ds_profiling_get(DsSelection *selection)
{
  DsProfiling *self = g_object_get_data(G_OBJECT(selection), "profiling");

  if (self)
    return self;
  self = g_object_new(DS_TYPE_PROFILING, NULL);
  self->selection = selection;
  g_object_set_data_full(G_OBJECT(selection), "profiling", self, g_object_unref);
  g_object_connect(selection, "swapped-signal::notify::session", on_session_changed, self,
                   "swapped-signal::notify::capture", on_capture_changed, self, NULL);
  on_session_changed(self);
  return self;
}

DsProfile *
ds_profiling_get_profile(DsProfiling *self)
{
  return self->profile;
}

gboolean
ds_profiling_is_loading(DsProfiling *self)
{
  return self->is_loading;
}

const GError *
ds_profiling_get_profile_error(DsProfiling *self)
{
  return self->profile_error;
}

gboolean
ds_profiling_is_waiting(DsProfiling *self)
{
  return self->is_waiting;
}

GArray *
ds_profiling_get_diagnoses(DsProfiling *self)
{
  return self->diagnoses;
}

const GError *
ds_profiling_get_diagnosis_error(DsProfiling *self)
{
  return self->diagnosis_error;
}

DsDiagnoser *
ds_profiling_get_diagnoser(DsProfiling *self)
{
  return self->diagnoser;
}

static void
ds_profiling_finalize(GObject *object)
{
  DsProfiling *self = DS_PROFILING(object);

  ds_worker_free(self->profile_loader);
  ds_worker_free(self->diagnosis_loader);
  g_object_unref(self->session_signals);
  g_object_unref(self->target_signals);
  g_clear_object(&self->diagnoser);
  g_clear_pointer(&self->profile, ds_profile_unref);
  g_clear_pointer(&self->diagnoses, g_array_unref);
  g_clear_error(&self->profile_error);
  g_clear_error(&self->diagnosis_error);
  G_OBJECT_CLASS(ds_profiling_parent_class)->finalize(object);
}

static void
ds_profiling_class_init(DsProfilingClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_profiling_finalize;
  profile_signal = g_signal_new("profile-changed", DS_TYPE_PROFILING, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);
  diagnosis_signal = g_signal_new("diagnosis-changed", DS_TYPE_PROFILING, G_SIGNAL_RUN_LAST, 0,
                                  NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ds_profiling_init(DsProfiling *self)
{
  self->profile_loader = ds_worker_new(load_profile, on_profile_loaded, self, g_object_unref,
                                       (GDestroyNotify)ds_profile_unref);
  self->diagnosis_loader = ds_worker_new(load_diagnoses, on_diagnoses_loaded, self, g_object_unref,
                                         (GDestroyNotify)g_array_unref);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  g_signal_group_connect_swapped(self->session_signals, "report-added", G_CALLBACK(reload_profile),
                                 self);
  g_signal_group_connect_swapped(self->session_signals, "capture-finished",
                                 G_CALLBACK(on_capture_finished), self);
  self->target_signals = g_signal_group_new(DS_TYPE_TARGET);
  g_signal_group_connect_swapped(self->target_signals, "ended", G_CALLBACK(stop_waiting), self);
}
