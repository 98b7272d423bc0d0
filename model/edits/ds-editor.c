#include "config.h"

#include "model/edits/ds-editor.h"

#include <glib/gi18n-lib.h>

#include "model/ds-dashboard.h"
#include "model/ds-worker.h"

typedef struct {
  GPtrArray *runs, *captures;
  DsEditHistory *history;
} Snapshot;

struct _DsEditor {
  GObject parent_instance;
  DsSelection *selection; /* which owns this */
  GSignalGroup *session_signals;
  DsWorker *reader;
  Snapshot *snapshot;
  DsShaderDrafts *drafts;
  gboolean drafting;

  guint request;     /* the latest */
  guint request_run; /* 0 once nothing more is to come of it */
  gboolean answered;
};

G_DEFINE_FINAL_TYPE(DsEditor, ds_editor, G_TYPE_OBJECT)

static guint changed_signal, answered_signal, captured_signal;

static void
free_snapshot(gpointer data)
{
  Snapshot *snapshot = data;

  g_clear_pointer(&snapshot->runs, g_ptr_array_unref);
  g_clear_pointer(&snapshot->captures, g_ptr_array_unref);
  g_clear_pointer(&snapshot->history, ds_edit_history_free);
  g_free(snapshot);
}

/* The reports come last, so that those of every finished capture are among them. */
static gpointer
read_snapshot(gpointer session, GCancellable *cancellable, GError **error)
{
  Snapshot *snapshot = g_new0(Snapshot, 1);

  snapshot->runs = ds_session_list_runs(session, error);
  snapshot->captures = snapshot->runs ? ds_session_list_captures(session, error) : NULL;
  snapshot->history = snapshot->captures ? ds_edit_history_read(session, error) : NULL;
  if (!snapshot->history)
    g_clear_pointer(&snapshot, free_snapshot);
  return snapshot;
}

void
ds_editor_changed(DsEditor *self)
{
  g_signal_emit(self, changed_signal, 0);
}

static DsTarget *
get_target(DsEditor *self)
{
  return ds_dashboard_get_target(ds_dashboard_get(self->selection));
}

static const DsRunInfo *
get_live_run(DsEditor *self, guint number)
{
  GPtrArray *runs = self->snapshot ? self->snapshot->runs : NULL;
  const DsRunInfo *run =
      runs && number >= 1 && number <= runs->len ? runs->pdata[number - 1] : NULL;

  return run && run->live && get_target(self) ? run : NULL;
}

static gboolean
is_stored(DsEditor *self, guint capture)
{
  GPtrArray *captures = self->snapshot->captures;

  return capture >= 1 && capture <= captures->len &&
         !((DsCaptureInfo *)captures->pdata[capture - 1])->live;
}

static void
on_snapshot_read(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsEditor *self = owner;

  if (!result)
    return;
  g_clear_pointer(&self->snapshot, free_snapshot);
  self->snapshot = ds_worker_steal_result(self->reader);

  const DsEditAnswer *answer =
      ds_edit_history_find_answer(self->snapshot->history, self->request_run, self->request);
  gboolean is_news = answer && !self->answered, captured = answer && is_stored(self, answer->after);

  self->answered |= is_news;
  if (captured || (answer && answer->outcome == DS_OUTCOME_REFUSED) ||
      !get_live_run(self, self->request_run))
    self->request_run = 0;
  ds_editor_changed(self);
  if (is_news)
    g_signal_emit(self, answered_signal, 0, answer);
  if (captured)
    g_signal_emit(self, captured_signal, 0, answer);
}

static void
refresh(DsEditor *self)
{
  DsSession *session = ds_selection_get_session(self->selection);

  if (session)
    ds_worker_submit(self->reader, g_object_ref(session));
}

static void
on_session_changed(DsEditor *self)
{
  g_signal_group_set_target(self->session_signals, ds_selection_get_session(self->selection));
  ds_worker_cancel(self->reader);
  g_clear_pointer(&self->snapshot, free_snapshot);
  g_clear_pointer(&self->drafts, ds_shader_drafts_free);
  self->drafts = ds_shader_drafts_new();
  self->drafting = FALSE;
  self->request_run = 0;
  refresh(self);
  ds_editor_changed(self);
}

static void
on_dashboard_changed(DsEditor *self, guint changes)
{
  if (changes & DS_DASHBOARD_TARGET)
    ds_editor_changed(self);
}

DsEditor *
ds_editor_get(DsSelection *selection)
{
  DsEditor *self = g_object_get_data(G_OBJECT(selection), "editor");

  if (!self) {
    self = g_object_new(DS_TYPE_EDITOR, NULL);
    self->selection = selection;
    g_object_set_data_full(G_OBJECT(selection), "editor", self, g_object_unref);
    g_object_connect(selection, "swapped-signal::notify::session", on_session_changed, self,
                     "swapped-signal::notify::event", ds_editor_changed, self, NULL);
    g_signal_connect_object(ds_dashboard_get(selection), "changed",
                            G_CALLBACK(on_dashboard_changed), self, G_CONNECT_SWAPPED);
    on_session_changed(self);
  }
  return self;
}

gboolean
ds_editor_is_live(DsEditor *self)
{
  return get_target(self) != NULL;
}

static guint
get_selected_run(DsEditor *self)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);

  return capture ? ds_capture_get_info(capture)->run : 0;
}

const char *
ds_editor_get_obstacle(DsEditor *self)
{
  const DsEvent *event = ds_selection_get_event_info(self->selection);

  if (!get_target(self))
    return _("Editing needs a running program.");
  if (!event || (event->kind != DS_EVENT_DRAW && event->kind != DS_EVENT_DISPATCH))
    return _("Select a draw or a dispatch of a captured frame.");
  return get_live_run(self, get_selected_run(self)) ? NULL
                                                    : _("The process of this capture has ended.");
}

const DsEditHistory *
ds_editor_get_history(DsEditor *self)
{
  return self->snapshot ? self->snapshot->history : NULL;
}

static GPtrArray *
get_active_in(DsEditor *self, guint run)
{
  GPtrArray *answers = get_live_run(self, run) ? self->snapshot->history->answers : NULL;

  for (guint i = answers ? answers->len : 0; i-- > 0;) {
    const DsEditAnswer *answer = answers->pdata[i];
    if (answer->run == run)
      return answer->active->len > 0 ? answer->active : NULL;
  }
  return NULL;
}

/* Of several processes, that of the selected capture comes first. */
GPtrArray *
ds_editor_get_active(DsEditor *self, guint *run)
{
  guint number = get_selected_run(self);

  for (guint other = self->snapshot ? self->snapshot->runs->len : 0;
       other > 0 && !get_active_in(self, number); other--)
    number = other;
  if (run)
    *run = number;
  return get_active_in(self, number);
}

const DsEditAnswer *
ds_editor_get_pair(DsEditor *self)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);
  guint selected = capture ? ds_capture_get_number(capture) : 0;
  const DsEditAnswer *pair = NULL;

  for (guint i = 0; self->snapshot && i < self->snapshot->history->answers->len; i++) {
    const DsEditAnswer *answer = self->snapshot->history->answers->pdata[i];
    if (!is_stored(self, answer->before) || !is_stored(self, answer->after))
      continue;
    pair = answer;
    if (answer->before == selected || answer->after == selected)
      break;
  }
  return pair;
}

gboolean
ds_editor_is_waiting(DsEditor *self)
{
  return get_live_run(self, self->request_run) != NULL;
}

DsEdit *
ds_editor_new_edit(DsEditor *self, DsEditKind kind, const char *name, const char *text)
{
  return ds_edit_new(kind, ds_capture_get_info(ds_selection_get_capture(self->selection))->frame,
                     ds_selection_get_event(self->selection), name, text);
}

/* Its captures are as detailed as the one on view. */
static void
send_request(DsEditor *self, guint number, GPtrArray *edits, gint64 revert)
{
  const DsRunInfo *run = get_live_run(self, number);
  DsCapture *capture = ds_selection_get_capture(self->selection);

  if (!run)
    return;
  g_autoptr(GBytes) command = ds_edit_request_encode(
      &(DsEditRequest){.number = ++self->request,
                       .pid = ds_value_get_int(run->process, "pid", 0),
                       .level = capture ? ds_capture_get_info(capture)->level : "draw",
                       .edits = edits,
                       .revert = revert});
  self->request_run = number;
  self->answered = FALSE;
  ds_target_control(get_target(self), command);
  ds_editor_changed(self);
}

void
ds_editor_apply(DsEditor *self, GPtrArray *edits)
{
  send_request(self, get_selected_run(self), edits, 0);
}

void
ds_editor_revert(DsEditor *self, gint64 id)
{
  guint shown = 0;

  if (!ds_editor_get_active(self, &shown))
    return;
  for (guint run = 1; id == DS_ALL_EDITS && run <= self->snapshot->runs->len; run++)
    if (run != shown && get_active_in(self, run))
      send_request(self, run, NULL, id);
  send_request(self, shown, NULL, id);
}

gboolean
ds_editor_is_drafting(DsEditor *self)
{
  return self->drafting;
}

void
ds_editor_set_drafting(DsEditor *self, gboolean drafting)
{
  self->drafting = drafting;
  ds_editor_changed(self);
}

DsShaderDrafts *
ds_editor_get_drafts(DsEditor *self)
{
  return self->drafts;
}

static void
ds_editor_finalize(GObject *object)
{
  DsEditor *self = DS_EDITOR(object);

  ds_worker_free(self->reader);
  g_object_unref(self->session_signals);
  g_clear_pointer(&self->snapshot, free_snapshot);
  g_clear_pointer(&self->drafts, ds_shader_drafts_free);
  G_OBJECT_CLASS(ds_editor_parent_class)->finalize(object);
}

static guint
new_signal(const char *name, guint n_answers)
{
  return g_signal_new(name, DS_TYPE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                      n_answers, G_TYPE_POINTER);
}

static void
ds_editor_class_init(DsEditorClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ds_editor_finalize;
  changed_signal = new_signal("changed", 0);
  answered_signal = new_signal("answered", 1);
  captured_signal = new_signal("captured", 1);
}

static void
ds_editor_init(DsEditor *self)
{
  static const char *const signals[] = {"report-added", "capture-finished", "run-ended"};

  self->reader =
      ds_worker_new(read_snapshot, on_snapshot_read, self, g_object_unref, free_snapshot);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_group_connect_swapped(self->session_signals, signals[i], G_CALLBACK(refresh), self);
}
