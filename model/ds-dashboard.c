#include "model/ds-dashboard.h"

#include <math.h>

#include "model/ds-worker.h"

#define REFRESH_MS 250
#define LIVE_SECONDS 30
#define LEAST_SECONDS 0.005
#define REMEMBERED_SESSIONS 30
#define GRAPHS_KEY "graphs"

struct _DsDashboard {
  GObject parent;

  DsSelection *selection; /* which owns this */
  GSettings *settings;
  DsTarget *target;
  GSignalGroup *session_signals;
  DsWorker *reader, *marker, *keeper;

  DsRunSource wanted;
  DsRunSnapshot *snapshot;
  GError *error;
  DsMarkFinder *finder;
  DsMarks *marks;

  double seconds, end; /* as for ds_dashboard_follow(); `end` is NaN while following */
  double range_from, range_to, cursor;
  DsGraphSet graphs;
  gboolean graphs_restored;
  guint current_graph;
};

G_DEFINE_FINAL_TYPE(DsDashboard, ds_dashboard, G_TYPE_OBJECT)

static guint changed_signal;

/* Each worker uses the fields that it needs. */
typedef struct {
  DsSession *session;
  DsRunSource source;
  guint capture;
  char *graphs;
  DsRunSnapshot *snapshot;
  DsMarkFinder *finder;
} Request;

static Request *
request_new(DsDashboard *self)
{
  Request *request = g_new0(Request, 1);

  request->session = g_object_ref(ds_selection_get_session(self->selection));
  return request;
}

static void
request_free(gpointer data)
{
  Request *request = data;

  g_clear_pointer(&request->snapshot, ds_run_snapshot_unref);
  g_clear_pointer(&request->finder, ds_mark_finder_unref);
  g_object_unref(request->session);
  g_free(request->graphs);
  g_free(request);
}

static void
emit(DsDashboard *self, guint changes)
{
  g_signal_emit(self, changed_signal, 0, changes);
}

/* A session is known by its first run. */
static const char *
get_session_id(DsDashboard *self)
{
  return self->snapshot != NULL && self->snapshot->runs->len > 0
             ? ((const DsRunInfo *)self->snapshot->runs->pdata[0])->uuid
             : NULL;
}

static gpointer
store_graphs(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  ds_session_write_setting(request->session, GRAPHS_KEY, request->graphs);
  return g_object_ref(request->session);
}

static void
graphs_stored(gpointer owner, gpointer request, gpointer result, const GError *error)
{
}

static void
apply_graphs(DsDashboard *self)
{
  g_auto(DsWatch) change = {.counters = ds_graph_set_list_counters(&self->graphs)};

  if (self->target != NULL) {
    GStrv old = ds_target_get_watch(self->target)->counters;

    if (ds_target_get_watch(self->target)->hud == DS_SWITCH_ON)
      change.hud_counters = g_strdupv(change.counters);
    if (old == NULL || !g_strv_equal((const char **)old, (const char **)change.counters))
      ds_target_watch(self->target, &change);
  }
  if (ds_selection_get_session(self->selection) != NULL && self->graphs_restored) {
    Request *request = request_new(self);

    request->graphs = ds_graph_set_to_string(&self->graphs);
    ds_worker_submit(self->keeper, request);
  }
}

/* Viewing never writes to a session, so changes made to its graphs then are kept with the user. */
static void
remember_graphs(DsDashboard *self)
{
  g_autofree char *text = ds_graph_set_to_string(&self->graphs);
  g_autoptr(GVariant) old = g_settings_get_value(self->settings, "session-graphs");
  const char *id = get_session_id(self);
  GVariantBuilder kept;

  g_settings_set_string(self->settings, GRAPHS_KEY, text);
  if (id == NULL)
    return;
  g_variant_builder_init(&kept, G_VARIANT_TYPE("a{ss}"));
  g_variant_builder_add(&kept, "{ss}", id, text);
  for (gsize i = 0; i < MIN(g_variant_n_children(old), REMEMBERED_SESSIONS); i++) {
    const char *other = NULL;
    const char *graphs = NULL;

    g_variant_get_child(old, i, "{&s&s}", &other, &graphs);
    if (!g_str_equal(other, id))
      g_variant_builder_add(&kept, "{ss}", other, graphs);
  }
  g_settings_set_value(self->settings, "session-graphs", g_variant_builder_end(&kept));
}

static void
restore_graphs(DsDashboard *self, const char *stored)
{
  ds_graph_set_parse(&self->graphs, stored);
  if (self->settings != NULL) {
    g_autoptr(GVariant) kept = g_settings_get_value(self->settings, "session-graphs");
    const char *text = NULL;

    if (g_variant_lookup(kept, get_session_id(self), "&s", &text))
      ds_graph_set_parse(&self->graphs, text);
  }
  self->graphs_restored = TRUE;
  apply_graphs(self);
}

static gpointer
find_marks(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  return ds_mark_finder_update(request->finder, request->snapshot, cancellable, error);
}

static void
take_marks(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsDashboard *self = owner;
  g_autoptr(DsMarks) old = self->marks;

  self->marks = result != NULL ? ds_worker_steal_result(self->marker) : NULL;
  emit(self, DS_DASHBOARD_MARKS);
}

static void
forget_source(DsDashboard *self)
{
  ds_worker_cancel(self->marker);
  g_clear_pointer(&self->marks, ds_marks_free);
  g_clear_pointer(&self->finder, ds_mark_finder_unref);
  self->finder = ds_mark_finder_new();
  self->seconds = -1;
  self->end = self->range_from = self->range_to = self->cursor = NAN;
}

static gpointer
read_snapshot(gpointer data, GCancellable *cancellable, GError **error)
{
  Request *request = data;

  request->graphs = ds_session_read_setting(request->session, GRAPHS_KEY);
  return ds_run_snapshot_read(request->session, request->source, request->capture, error);
}

static void
take_snapshot(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsDashboard *self = owner;
  g_autoptr(DsRunSnapshot) old = self->snapshot;
  guint changes = DS_DASHBOARD_RUN;

  self->snapshot = result != NULL ? ds_run_snapshot_ref(result) : NULL;
  g_clear_error(&self->error);
  self->error = error != NULL ? g_error_copy(error) : NULL;
  if (old == NULL || self->snapshot == NULL || old->source.run != self->snapshot->source.run ||
      old->source.surface != self->snapshot->source.surface) {
    forget_source(self);
    changes |= DS_DASHBOARD_MARKS | DS_DASHBOARD_SPAN | DS_DASHBOARD_RANGE;
  }
  if (!self->graphs_restored && get_session_id(self) != NULL) {
    restore_graphs(self, ((Request *)data)->graphs);
    changes |= DS_DASHBOARD_GRAPHS;
  }
  if (ds_dashboard_get_frames(self) != NULL) {
    Request *request = request_new(self);

    request->snapshot = ds_run_snapshot_ref(self->snapshot);
    request->finder = ds_mark_finder_ref(self->finder);
    ds_worker_submit(self->marker, request);
  }
  emit(self, changes);
}

static Request *
request_snapshot(DsDashboard *self)
{
  DsCapture *capture = ds_selection_get_capture(self->selection);
  Request *request = request_new(self);

  request->source = self->wanted;
  request->capture = capture != NULL ? ds_capture_get_number(capture) : 0;
  return request;
}

static void
refresh(DsDashboard *self)
{
  if (ds_selection_get_session(self->selection) != NULL)
    ds_worker_submit(self->reader, request_snapshot(self));
}

static void
queue_refresh(DsDashboard *self)
{
  if (ds_selection_get_session(self->selection) != NULL)
    ds_worker_submit_later(self->reader, request_snapshot(self), REFRESH_MS);
}

static void
on_session_changed(DsDashboard *self)
{
  g_autofree char *last =
      self->settings != NULL ? g_settings_get_string(self->settings, GRAPHS_KEY) : NULL;

  g_signal_group_set_target(self->session_signals, ds_selection_get_session(self->selection));
  ds_worker_cancel(self->reader);
  forget_source(self);
  g_clear_pointer(&self->snapshot, ds_run_snapshot_unref);
  g_clear_error(&self->error);
  g_clear_object(&self->target);
  self->wanted = (DsRunSource){0};
  self->graphs_restored = FALSE;
  self->current_graph = G_MAXUINT;
  if (!ds_graph_set_parse(&self->graphs, last))
    ds_graph_set_init_default(&self->graphs);
  refresh(self);
  emit(self, G_MAXUINT);
}

static void
ds_dashboard_finalize(GObject *object)
{
  DsDashboard *self = DS_DASHBOARD(object);

  ds_worker_free(self->reader);
  ds_worker_free(self->marker);
  ds_worker_free(self->keeper);
  g_clear_object(&self->session_signals);
  g_clear_pointer(&self->snapshot, ds_run_snapshot_unref);
  g_clear_pointer(&self->finder, ds_mark_finder_unref);
  g_clear_pointer(&self->marks, ds_marks_free);
  g_clear_error(&self->error);
  g_clear_object(&self->target);
  g_clear_object(&self->settings);
  G_OBJECT_CLASS(ds_dashboard_parent_class)->finalize(object);
}

static void
ds_dashboard_class_init(DsDashboardClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ds_dashboard_finalize;
  changed_signal = g_signal_new("changed", DS_TYPE_DASHBOARD, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
ds_dashboard_init(DsDashboard *self)
{
  static const char *const signals[] = {"capture-finished", "run-changed", "run-ended",
                                        "samples-added"};

  self->reader = ds_worker_new(read_snapshot, take_snapshot, self, request_free,
                               (GDestroyNotify)ds_run_snapshot_unref);
  self->marker =
      ds_worker_new(find_marks, take_marks, self, request_free, (GDestroyNotify)ds_marks_free);
  self->keeper = ds_worker_new(store_graphs, graphs_stored, self, request_free, g_object_unref);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_group_connect_swapped(self->session_signals, signals[i], G_CALLBACK(queue_refresh),
                                   self);
}

DsDashboard *
ds_dashboard_get(DsSelection *selection)
{
  DsDashboard *self = g_object_get_data(G_OBJECT(selection), "dashboard");

  if (self == NULL) {
    self = g_object_new(DS_TYPE_DASHBOARD, NULL);
    self->selection = selection;
    g_object_set_data_full(G_OBJECT(selection), "dashboard", self, g_object_unref);
    g_object_connect(selection, "swapped-signal::notify::session", on_session_changed, self,
                     "swapped-signal::notify::capture", queue_refresh, self, NULL);
    on_session_changed(self);
  }
  return self;
}

DsRunSnapshot *
ds_dashboard_get_snapshot(DsDashboard *self)
{
  return self->snapshot;
}

const GError *
ds_dashboard_get_error(DsDashboard *self)
{
  return self->error;
}

DsRunSnapshot *
ds_dashboard_get_frames(DsDashboard *self)
{
  return self->snapshot != NULL && self->snapshot->run != NULL ? self->snapshot : NULL;
}

const DsMarks *
ds_dashboard_get_marks(DsDashboard *self)
{
  return self->marks;
}

void
ds_dashboard_set_source(DsDashboard *self, DsRunSource source)
{
  self->wanted = source;
  refresh(self);
}

static double
get_length(DsDashboard *self)
{
  return ds_dashboard_get_frames(self) != NULL ? fmax(self->snapshot->run->seconds, LEAST_SECONDS)
                                               : 1;
}

static gboolean
is_live(DsDashboard *self)
{
  return ds_dashboard_get_frames(self) != NULL && self->snapshot->run->live;
}

void
ds_dashboard_get_span(DsDashboard *self, double *from, double *to)
{
  double length = get_length(self);
  double seconds = self->seconds < 0 && is_live(self) ? LIVE_SECONDS : self->seconds;

  if (seconds <= 0 || (seconds > length && !is_live(self)))
    seconds = length;
  *to = fmax(isnan(self->end) ? length : fmin(self->end, length), seconds);
  *from = *to - seconds;
}

gboolean
ds_dashboard_is_following(DsDashboard *self)
{
  return is_live(self) && isnan(self->end);
}

void
ds_dashboard_set_span(DsDashboard *self, double from, double to)
{
  self->seconds = fmax(to - from, LEAST_SECONDS);
  self->end = fmin(fmax(to, self->seconds), get_length(self));
  emit(self, DS_DASHBOARD_SPAN);
}

void
ds_dashboard_follow(DsDashboard *self, double seconds)
{
  self->seconds = seconds;
  self->end = NAN;
  emit(self, DS_DASHBOARD_SPAN);
}

void
ds_dashboard_zoom(DsDashboard *self, double factor, double pivot)
{
  double from, to, seconds, share;

  ds_dashboard_get_span(self, &from, &to);
  seconds = fmax((to - from) * factor, LEAST_SECONDS);
  share = isnan(pivot) ? 0.5 : (pivot - from) / (to - from);
  if (factor > 1 && seconds >= get_length(self)) {
    ds_dashboard_follow(self, 0);
  } else if (isnan(pivot) && ds_dashboard_is_following(self)) {
    ds_dashboard_follow(self, seconds);
  } else {
    from += share * (to - from - seconds);
    ds_dashboard_set_span(self, from, from + seconds);
  }
}

gboolean
ds_dashboard_get_range(DsDashboard *self, double *from, double *to)
{
  if (isnan(self->range_from) || isnan(self->range_to)) {
    ds_dashboard_get_span(self, from, to);
    return FALSE;
  }
  *from = fmin(self->range_from, self->range_to);
  *to = fmax(self->range_from, self->range_to);
  return TRUE;
}

void
ds_dashboard_set_range(DsDashboard *self, double from, double to)
{
  self->range_from = from;
  self->range_to = to;
  emit(self, DS_DASHBOARD_RANGE);
}

double
ds_dashboard_get_cursor(DsDashboard *self)
{
  return self->cursor;
}

void
ds_dashboard_set_cursor(DsDashboard *self, double time)
{
  self->cursor = time;
  emit(self, DS_DASHBOARD_CURSOR);
}

DsGraphSet *
ds_dashboard_get_graphs(DsDashboard *self)
{
  return &self->graphs;
}

void
ds_dashboard_graphs_changed(DsDashboard *self)
{
  apply_graphs(self);
  if (self->settings != NULL)
    remember_graphs(self);
  emit(self, DS_DASHBOARD_GRAPHS);
}

void
ds_dashboard_show_graphs(DsDashboard *self, const char *text)
{
  if (ds_graph_set_parse(&self->graphs, text))
    emit(self, DS_DASHBOARD_GRAPHS);
}

guint
ds_dashboard_get_current_graph(DsDashboard *self)
{
  return MIN(self->current_graph, self->graphs.n_graphs);
}

void
ds_dashboard_set_current_graph(DsDashboard *self, guint graph)
{
  self->current_graph = graph;
  emit(self, DS_DASHBOARD_GRAPHS);
}

DsTarget *
ds_dashboard_get_target(DsDashboard *self)
{
  return self->target;
}

void
ds_dashboard_set_target(DsDashboard *self, DsTarget *target)
{
  if (!g_set_object(&self->target, target))
    return;
  apply_graphs(self);
  emit(self, DS_DASHBOARD_TARGET);
}

void
ds_dashboard_watch(DsDashboard *self, const DsWatch *change)
{
  if (self->target == NULL)
    return;
  ds_target_watch(self->target, change);
  emit(self, DS_DASHBOARD_TARGET);
}

GSettings *
ds_dashboard_get_settings(DsDashboard *self)
{
  return self->settings;
}

void
ds_dashboard_set_settings(DsDashboard *self, GSettings *settings)
{
  g_set_object(&self->settings, settings);
}
