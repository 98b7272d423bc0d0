#include "config.h"

#include "views/ds-verdict-panel.h"

#include <glib/gi18n.h>

#include "model/ds-selection.h"
#include "model/ds-verdict.h"
#include "model/ds-worker.h"
#include "views/ds-finding.h"
#include "views/ds-inspector-util.h"

/* Nobody reads a verdict while a key is held, and one can take many images to reach. */
#define SETTLE_MS 80

struct _DsVerdictPanel {
  DsPanel parent_instance;

  GtkWidget *page;
  GtkImage *icon;
  GtkLabel *headline, *subject, *summary;
  GtkBox *causes, *evidence;

  DsWorker *worker;
  guint settle_source;
};

G_DEFINE_FINAL_TYPE(DsVerdictPanel, ds_verdict_panel, DS_TYPE_PANEL)

static gpointer
judge_in_thread(gpointer data, GCancellable *cancellable, GError **error)
{
  const DsEventRequest *request = data;

  return ds_verdict_new(request->capture, request->event, cancellable, error);
}

static void
add_cause(DsVerdictPanel *self, DsCapture *capture, const DsCause *cause)
{
  GtkWidget *card = ds_finding_new(cause->title, cause->certain ? _("Certain") : _("Possible"),
                                   cause->certain ? "error" : "warning", cause->detail, NULL);

  if (cause->event != 0) {
    g_autofree char *name = ds_finding_name_event(capture, cause->event);

    ds_finding_add_link(DS_FINDING(card), name, &(DsLinkTarget){.event = cause->event});
  }
  if (cause->stage < DS_N_STAGES) {
    g_autofree char *name = g_strdup_printf(_("Pipeline: %s"), ds_stage_get_title(cause->stage));

    ds_finding_add_link(DS_FINDING(card), name,
                        &(DsLinkTarget){.panel = "pipeline", .stage = cause->stage});
  }
  gtk_box_append(self->causes, card);
}

static void
show_verdict(DsVerdictPanel *self, DsCapture *capture, const DsVerdict *verdict)
{
  static const struct {
    const char *headline, *icon, *css_class;
  } looks[] = {
      [DS_VISIBILITY_VISIBLE] = {N_("Visible"), "view-reveal-symbolic", "success"},
      [DS_VISIBILITY_INVISIBLE] = {N_("Not Visible"), "view-conceal-symbolic", "error"},
      [DS_VISIBILITY_UNKNOWN] = {N_("Cannot Tell"), "dialog-question-symbolic", "warning"},
  };
  g_autofree char *subject = ds_finding_name_event(capture, verdict->event);

  gtk_image_set_from_icon_name(self->icon, looks[verdict->visibility].icon);
  for (guint i = 0; i < G_N_ELEMENTS(looks); i++)
    ds_widget_set_class(self->icon, looks[i].css_class, i == verdict->visibility);
  ds_label_show_text(self->headline, _(looks[verdict->visibility].headline));
  ds_label_show_text(self->subject, subject);
  ds_label_show_text(self->summary, verdict->summary);

  ds_box_remove_all(self->causes);
  for (guint i = 0; i < verdict->causes->len; i++)
    add_cause(self, capture, &g_array_index(verdict->causes, DsCause, i));
  gtk_widget_set_visible(GTK_WIDGET(self->causes), verdict->causes->len > 0);

  ds_box_remove_all(self->evidence);
  gtk_box_append(self->evidence, ds_paragraph_new(_("Evidence"), "section-title"));
  for (guint i = 0; i < verdict->evidence->len; i++)
    gtk_box_append(self->evidence, ds_paragraph_new(verdict->evidence->pdata[i], "fact"));
  gtk_widget_set_visible(GTK_WIDGET(self->evidence), verdict->evidence->len > 0);
}

static void
on_judged(gpointer owner, gpointer data, gpointer result, const GError *error)
{
  DsVerdictPanel *self = owner;

  if (result) {
    show_verdict(self, ((DsEventRequest *)data)->capture, result);
    gtk_widget_remove_css_class(self->page, "stale");
    ds_panel_show_content(DS_PANEL(self));
  } else {
    ds_panel_show_failed(DS_PANEL(self), _("No Verdict"), error);
  }
}

static gboolean
on_settled(gpointer data)
{
  DsVerdictPanel *self = data;
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(self));

  self->settle_source = 0;
  if (ds_selection_get_capture(selection)) {
    ds_worker_submit(self->worker, ds_event_request_new(ds_selection_get_capture(selection),
                                                        ds_selection_get_event(selection)));
    ds_panel_show_loading(DS_PANEL(self));
  }
  return G_SOURCE_REMOVE;
}

static void
ds_verdict_panel_update(DsPanel *panel, DsChange changes)
{
  DsVerdictPanel *self = DS_VERDICT_PANEL(panel);
  DsSelection *selection = ds_panel_get_selection(panel);
  const DsEvent *event = ds_selection_get_event_info(selection);

  if (!(changes & DS_CHANGE_EVENT))
    return;
  ds_worker_cancel(self->worker);
  g_clear_handle_id(&self->settle_source, g_source_remove);
  gtk_widget_add_css_class(self->page, "stale");
  if (!ds_selection_get_capture(selection))
    ds_panel_show_no_capture(panel);
  else if (!event || event->kind != DS_EVENT_DRAW)
    ds_panel_show_empty(panel, _("Not a Draw"),
                        _("Select a draw to learn whether it can be seen, and why not."));
  else
    self->settle_source = g_timeout_add_full(G_PRIORITY_LOW, SETTLE_MS, on_settled, self, NULL);
}

static void
ds_verdict_panel_dispose(GObject *object)
{
  DsVerdictPanel *self = DS_VERDICT_PANEL(object);

  g_clear_handle_id(&self->settle_source, g_source_remove);
  g_clear_pointer(&self->worker, ds_worker_free);
  G_OBJECT_CLASS(ds_verdict_panel_parent_class)->dispose(object);
}

static void
ds_verdict_panel_class_init(DsVerdictPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_verdict_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_verdict_panel_update;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-verdict-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsVerdictPanel, page);
  gtk_widget_class_bind_template_child(widget_class, DsVerdictPanel, icon);
  gtk_widget_class_bind_template_child(widget_class, DsVerdictPanel, headline);
  gtk_widget_class_bind_template_child(widget_class, DsVerdictPanel, subject);
  gtk_widget_class_bind_template_child(widget_class, DsVerdictPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, DsVerdictPanel, causes);
  gtk_widget_class_bind_template_child(widget_class, DsVerdictPanel, evidence);
}

static void
ds_verdict_panel_init(DsVerdictPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->worker = ds_worker_new(judge_in_thread, on_judged, self, ds_event_request_free,
                               (GDestroyNotify)ds_verdict_free);
}
