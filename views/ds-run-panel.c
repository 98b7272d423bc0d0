#include "config.h"

#include "views/ds-run-panel.h"

#include <glib/gi18n.h>

#include "model/ds-worker.h"
#include "views/ds-inspector-util.h"

typedef struct {
  DsRunQuery query;
  const DsRunPanelClass *class;
  gpointer result;
} Reading;

typedef struct {
  DsDashboard *dashboard;
  DsWorker *reader;
  Reading *shown;
  const char *counter;
} DsRunPanelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(DsRunPanel, ds_run_panel, DS_TYPE_PANEL)

static DsRunPanelPrivate *
private_of(gpointer self)
{
  return ds_run_panel_get_instance_private(self);
}

static void
clear_reading(gpointer data)
{
  Reading *reading = data;

  if (reading->result != NULL)
    reading->class->free_result(reading->result);
  ds_run_snapshot_unref(reading->query.snapshot);
}

static void
reading_unref(gpointer reading)
{
  g_atomic_rc_box_release_full(reading, clear_reading);
}

static gpointer
read_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  Reading *reading = data;

  reading->result = reading->class->read(&reading->query, cancellable, error);
  return reading->result != NULL ? g_atomic_rc_box_acquire(reading) : NULL;
}

static void
forget(DsRunPanel *self)
{
  if (private_of(self)->shown != NULL && DS_RUN_PANEL_GET_CLASS(self)->clear != NULL)
    DS_RUN_PANEL_GET_CLASS(self)->clear(self);
  g_clear_pointer(&private_of(self)->shown, reading_unref);
}

static void
show_reading(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsRunPanelPrivate *priv = private_of(owner);
  Reading *reading = data;

  if (result == NULL) {
    forget(owner);
    ds_panel_show_failed(owner, _("Cannot Read the Counters"), error);
    return;
  }
  ds_panel_show_content(owner);
  reading->class->show(owner, &reading->query, reading->result);
  g_clear_pointer(&priv->shown, reading_unref);
  priv->shown = g_atomic_rc_box_acquire(reading);
}

static Reading *
begin_reading(DsRunPanel *self, DsRunSnapshot *snapshot)
{
  DsRunPanelPrivate *priv = private_of(self);
  Reading *reading = g_atomic_rc_box_new0(Reading);
  DsRunQuery *query = &reading->query;

  reading->class = DS_RUN_PANEL_GET_CLASS(self);
  query->snapshot = ds_run_snapshot_ref(snapshot);
  ds_dashboard_get_span(priv->dashboard, &query->from, &query->to);
  query->range = ds_run_snapshot_get_span(snapshot, 0, 0);
  query->selected = ds_dashboard_get_range(priv->dashboard, &query->range.from, &query->range.to);
  query->width = gtk_widget_get_width(GTK_WIDGET(self));
  query->graphs = *ds_dashboard_get_graphs(priv->dashboard);
  query->counter = priv->counter;
  return reading;
}

static void
ds_run_panel_update(DsPanel *panel, DsChange changes)
{
  DsRunPanel *self = DS_RUN_PANEL(panel);
  DsRunPanelPrivate *priv = private_of(self);
  DsRunSnapshot *snapshot = ds_dashboard_get_frames(priv->dashboard);

  if (snapshot == NULL || (changes & DS_CHANGE_SESSION)) {
    ds_worker_cancel(priv->reader);
    forget(self);
  }
  if (snapshot != NULL && (changes & DS_CHANGE_OTHER)) {
    Reading *reading = begin_reading(self, snapshot);

    if (reading->class->read != NULL) {
      ds_worker_submit(priv->reader, reading);
    } else {
      show_reading(self, reading, reading, NULL);
      reading_unref(reading);
    }
  } else if (ds_dashboard_get_error(priv->dashboard) != NULL) {
    ds_panel_show_failed(panel, _("Cannot Read the Counters"),
                         ds_dashboard_get_error(priv->dashboard));
  } else if (ds_dashboard_get_snapshot(priv->dashboard) == NULL) {
    ds_panel_show_loading(panel);
  } else if (snapshot == NULL) {
    ds_panel_show_empty(panel, _("No Frames"), _("Counters begin once the program ends a frame."));
  }
}

static void
on_dashboard_changed(DsRunPanel *self, guint changes)
{
  DsRunPanelClass *class = DS_RUN_PANEL_GET_CLASS(self);

  if (private_of(self)->reader == NULL)
    return;
  if (class->changed != NULL)
    class->changed(self, changes);
  if (changes & (class->follows | DS_DASHBOARD_RUN))
    ds_run_panel_refresh(self);
}

static void
on_selection_set(DsRunPanel *self)
{
  private_of(self)->dashboard = ds_dashboard_get(ds_panel_get_selection(DS_PANEL(self)));
  g_signal_connect_object(private_of(self)->dashboard, "changed", G_CALLBACK(on_dashboard_changed),
                          self, G_CONNECT_SWAPPED);
}

DsDashboard *
ds_run_panel_get_dashboard(DsRunPanel *self)
{
  return private_of(self)->dashboard;
}

void
ds_run_panel_refresh(DsRunPanel *self)
{
  ds_panel_queue_update(DS_PANEL(self), DS_CHANGE_OTHER);
}

void
ds_run_panel_set_counter(DsRunPanel *self, const char *id)
{
  private_of(self)->counter = g_intern_string(id);
  ds_run_panel_refresh(self);
}

char *
ds_run_query_describe_range(const DsRunQuery *query)
{
  double step = (query->range.to - query->range.from) / 20;
  g_autofree char *from = ds_timeline_format_time(query->range.from, step);
  g_autofree char *to =
      ds_timeline_format_time(MIN(query->range.to, query->snapshot->run->seconds), step);

  return g_strdup_printf(query->selected ? _("Selected: %s to %s") : _("On view: %s to %s"), from,
                         to);
}

GtkWidget *
ds_run_label_new(const char *text, const char *classes)
{
  GtkLabel *label = ds_label_new_ellipsized(classes);

  gtk_label_set_text(label, text != NULL ? text : "");
  return GTK_WIDGET(label);
}

static void
ds_run_panel_dispose(GObject *object)
{
  forget(DS_RUN_PANEL(object));
  g_clear_pointer(&private_of(object)->reader, ds_worker_free);
  G_OBJECT_CLASS(ds_run_panel_parent_class)->dispose(object);
}

static void
ds_run_panel_class_init(DsRunPanelClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ds_run_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_run_panel_update;
}

static void
ds_run_panel_init(DsRunPanel *self)
{
  private_of(self)->reader =
      ds_worker_new(read_in_thread, show_reading, self, reading_unref, reading_unref);
  g_signal_connect(self, "notify::selection", G_CALLBACK(on_selection_set), NULL);
}
