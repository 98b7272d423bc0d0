#include "config.h"

#include "app/ds-status-bar.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-series.h"
#include "model/ds-timeline.h"
#include "model/ds-worker.h"
#include "views/conditions/ds-conditions-badge.h"
#include "views/edits/ds-edits-badge.h"

#define REFRESH_MS 500

struct _DsStatusBar {
  AdwBin parent_instance;
  GtkLabel *event;
  GtkLabel *figures;
  DsConditionsBadge *conditions;
  DsEditsBadge *edits;
  GtkLabel *renderer;
  GtkWidget *connection;
  GtkLabel *connection_label;
  GtkWidget *panel_toggles;
  DsSelection *selection;
  GSignalGroup *session_signals;
  DsWorker *reader;
  guint refresh_source;
};

G_DEFINE_FINAL_TYPE(DsStatusBar, ds_status_bar, ADW_TYPE_BIN)

static void
set_text(GtkLabel *label, const char *text)
{
  gtk_label_set_text(label, text != NULL ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

static gpointer
read_overview(gpointer session, GCancellable *cancellable, GError **error)
{
  return ds_run_overview_read(session, error);
}

/* For choosing a plural. A mean that was not measured is NaN. */
static gulong
to_count(double mean)
{
  return mean > 0 ? (gulong)fmin(round(mean), G_MAXINT) : 0;
}

static void
show_overview(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsStatusBar *self = owner;
  DsRunOverview *overview = result;
  g_autofree char *text = NULL;

  if (overview != NULL && overview->frames > 0) {
    g_autofree char *rate =
        isnan(overview->rate) ? g_strdup("—") : g_strdup_printf("%.1f", overview->rate);
    g_autofree char *n_draws = ds_series_format(round(overview->draws), "");
    g_autofree char *n_primitives = ds_series_format(round(overview->primitives), "");
    g_autofree char *draws =
        g_strdup_printf(ngettext("%s draw", "%s draws", to_count(overview->draws)), n_draws);
    g_autofree char *primitives = g_strdup_printf(
        ngettext("%s primitive", "%s primitives", to_count(overview->primitives)), n_primitives);
    g_autofree char *elapsed = ds_timeline_format_time(overview->seconds, 1);

    /* Translators: the rate, the draws, the primitives and the time since recording began. */
    text = g_strdup_printf(overview->recent ? _("%s fps · %s · %s · %s")
                                            : _("Mean of the run: %s fps · %s · %s · %s"),
                           rate, draws, primitives, elapsed);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->figures),
                                overview->recent ? _("Means per frame over the last two seconds")
                                                 : _("Means per frame over the whole run"));
  }
  set_text(self->figures, text);
  set_text(self->renderer, overview != NULL ? overview->renderer : NULL);
}

static gboolean
refresh(gpointer data)
{
  DsStatusBar *self = data;
  DsSession *session = ds_selection_get_session(self->selection);

  self->refresh_source = 0;
  if (session != NULL)
    ds_worker_submit(self->reader, g_object_ref(session));
  return G_SOURCE_REMOVE;
}

static void
queue_refresh(DsStatusBar *self)
{
  if (self->refresh_source == 0)
    self->refresh_source = g_timeout_add(REFRESH_MS, refresh, self);
}

static void
on_session_changed(DsStatusBar *self)
{
  g_signal_group_set_target(self->session_signals, ds_selection_get_session(self->selection));
  g_clear_handle_id(&self->refresh_source, g_source_remove);
  ds_worker_cancel(self->reader);
  show_overview(self, NULL, NULL, NULL);
  refresh(self);
}

static void
on_event_changed(DsStatusBar *self)
{
  const DsEvent *event = ds_selection_get_event_info(self->selection);
  g_autofree char *text = NULL;

  if (event != NULL)
    text = g_strdup_printf(_("Event %u of %u"), event->number,
                           ds_capture_get_n_events(ds_selection_get_capture(self->selection)));
  set_text(self->event, text);
}

void
ds_status_bar_set_selection(DsStatusBar *self, DsSelection *selection)
{
  self->selection = g_object_ref(selection);
  ds_conditions_badge_set_controls(self->conditions, ds_controls_get(selection));
  ds_edits_badge_set_selection(self->edits, selection);
  g_object_connect(selection, "swapped-object-signal::notify::session", on_session_changed, self,
                   "swapped-object-signal::notify::event", on_event_changed, self, NULL);
}

void
ds_status_bar_set_target(DsStatusBar *self, DsTarget *target, const char *machine)
{
  static const char *const formats[] = {
      [DS_TARGET_WAITING] = N_("Waiting for %s"), [DS_TARGET_RUNNING] = N_("Recording %s"),
      [DS_TARGET_CAPTURING] = N_("Capturing %s"), [DS_TARGET_ENDING] = N_("Stopping %s"),
      [DS_TARGET_ENDED] = N_("%s has ended"),
  };
  g_autofree char *text = NULL;

  if (target != NULL) {
    /* Translators: a program, and the machine that it runs on. */
    g_autofree char *name = g_strdup_printf(machine != NULL ? _("%s on %s") : "%s",
                                            ds_target_get_name(target), machine);

    text = g_strdup_printf(_(formats[ds_target_get_state(target)]), name);
    gtk_widget_add_css_class(self->connection, "live");
  } else {
    gtk_widget_remove_css_class(self->connection, "live");
  }
  gtk_label_set_text(self->connection_label, text != NULL ? text : _("Not connected"));
}

void
ds_status_bar_set_has_panels(DsStatusBar *self, gboolean has_panels)
{
  gtk_widget_set_visible(self->panel_toggles, has_panels);
}

static void
ds_status_bar_dispose(GObject *object)
{
  DsStatusBar *self = DS_STATUS_BAR(object);

  g_clear_handle_id(&self->refresh_source, g_source_remove);
  g_clear_pointer(&self->reader, ds_worker_free);
  g_clear_object(&self->session_signals);
  g_clear_object(&self->selection);
  G_OBJECT_CLASS(ds_status_bar_parent_class)->dispose(object);
}

static void
ds_status_bar_class_init(DsStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_status_bar_dispose;
  g_type_ensure(DS_TYPE_CONDITIONS_BADGE);
  g_type_ensure(DS_TYPE_EDITS_BADGE);
  gtk_widget_class_set_template_from_resource(widget_class, "/org/drawscope/app/ds-status-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, conditions);
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, connection);
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, connection_label);
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, edits);
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, event);
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, figures);
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, panel_toggles);
  gtk_widget_class_bind_template_child(widget_class, DsStatusBar, renderer);
}

static void
ds_status_bar_init(DsStatusBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->reader = ds_worker_new(read_overview, show_overview, self, g_object_unref,
                               (GDestroyNotify)ds_run_overview_free);
  self->session_signals = g_signal_group_new(DS_TYPE_SESSION);
  g_signal_group_connect_swapped(self->session_signals, "samples-added", G_CALLBACK(queue_refresh),
                                 self);
  g_signal_group_connect_swapped(self->session_signals, "run-ended", G_CALLBACK(queue_refresh),
                                 self);
}
