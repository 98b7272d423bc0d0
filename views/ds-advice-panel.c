#include "config.h"

#include "views/ds-advice-panel.h"

#include <glib/gi18n.h>

#include "model/ds-advice.h"
#include "model/ds-selection.h"
#include "model/ds-worker.h"
#include "views/ds-finding.h"
#include "views/ds-inspector-util.h"

/* The rest are reached with the arrows. */
#define MAX_LINKS 3

struct _DsAdvicePanel {
  DsPanel parent_instance;

  GtkBox *items;
  DsWorker *worker;
  GPtrArray *advice;
};

G_DEFINE_FINAL_TYPE(DsAdvicePanel, ds_advice_panel, DS_TYPE_PANEL)

static gpointer
advise_in_thread(gpointer capture, GCancellable *cancellable, GError **error)
{
  return ds_advice_list(capture, cancellable, error);
}

/* Goes to the item's next or previous event, wrapping round. */
static void
step_through(GtkWidget *widget, const char *action, GVariant *item)
{
  DsAdvicePanel *self = DS_ADVICE_PANEL(widget);
  DsSelection *selection = ds_panel_get_selection(DS_PANEL(self));
  const DsAdvice *advice = self->advice->pdata[g_variant_get_uint32(item)];
  const guint *events = (const guint *)advice->events->data;
  guint count = advice->events->len, current = ds_selection_get_event(selection);
  gboolean forward = g_str_equal(action, "advice.next");
  guint passed = 0;

  while (passed < count && (forward ? events[passed] <= current : events[passed] < current))
    passed++;
  if (count > 0)
    ds_selection_set_event(selection, events[(forward ? passed : passed + count - 1) % count]);
}

static void
add_step_button(GtkWidget *box, const char *action, guint item, const char *icon, const char *name)
{
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                   "has-frame", FALSE, NULL);

  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", item);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  gtk_box_append(GTK_BOX(box), button);
}

static GtkWidget *
new_stepper(const DsAdvice *advice, guint item)
{
  guint count = advice->events->len;
  g_autofree char *text =
      g_strdup_printf(ngettext("%u event in all", "%u events in all", count), count);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_box_append(GTK_BOX(box), ds_paragraph_new(text, "dim-label"));
  add_step_button(box, "advice.previous", item, "go-previous-symbolic",
                  _("Previous of These Events"));
  add_step_button(box, "advice.next", item, "go-next-symbolic", _("Next of These Events"));
  return box;
}

static GtkWidget *
new_item(DsCapture *capture, const DsAdvice *advice, guint item)
{
  static const struct {
    const char *badge, *css_class;
  } severities[] = {
      [DS_SEVERITY_HINT] = {N_("Hint"), "accent"},
      [DS_SEVERITY_WARNING] = {N_("Warning"), "warning"},
      [DS_SEVERITY_ERROR] = {N_("Error"), "error"},
  };
  GtkWidget *card =
      ds_finding_new(advice->title, _(severities[advice->severity].badge),
                     severities[advice->severity].css_class, advice->message, advice->remedy);

  for (guint i = 0; i < MIN(advice->resources->len, MAX_LINKS); i++) {
    guint64 serial = g_array_index(advice->resources, guint64, i);

    ds_finding_add_link(DS_FINDING(card), ds_capture_get_resource_title(capture, serial),
                        &(DsLinkTarget){.resource = serial});
  }
  for (guint i = 0; i < MIN(advice->events->len, MAX_LINKS); i++) {
    guint event = g_array_index(advice->events, guint, i);
    g_autofree char *name = ds_finding_name_event(capture, event);

    ds_finding_add_link(
        DS_FINDING(card), name,
        &(DsLinkTarget){.event = event, .panel = advice->calls->len ? "calls" : NULL});
  }
  if (advice->events->len > MAX_LINKS)
    gtk_box_append(GTK_BOX(card), new_stepper(advice, item));
  return card;
}

static void
on_advised(gpointer owner, gpointer capture, gpointer result, const GError *error)
{
  DsAdvicePanel *self = owner;

  if (!result) {
    ds_panel_show_failed(DS_PANEL(self), _("Cannot Examine the Frame"), error);
    return;
  }
  self->advice = g_ptr_array_ref(result);
  for (guint i = 0; i < self->advice->len; i++)
    gtk_box_append(self->items, new_item(capture, self->advice->pdata[i], i));
  if (self->advice->len > 0)
    ds_panel_show_content(DS_PANEL(self));
  else
    ds_panel_show_empty(DS_PANEL(self), _("Nothing to Advise"),
                        _("None of the checks found an error or notable waste in this frame."));
}

static void
ds_advice_panel_update(DsPanel *panel, DsChange changes)
{
  DsAdvicePanel *self = DS_ADVICE_PANEL(panel);
  DsCapture *capture = ds_selection_get_capture(ds_panel_get_selection(panel));

  if (!(changes & DS_CHANGE_CAPTURE))
    return;
  ds_worker_cancel(self->worker);
  ds_box_remove_all(self->items);
  g_clear_pointer(&self->advice, g_ptr_array_unref);
  if (capture) {
    ds_worker_submit(self->worker, g_object_ref(capture));
    ds_panel_show_loading(panel);
  } else {
    ds_panel_show_no_capture(panel);
  }
}

static void
ds_advice_panel_dispose(GObject *object)
{
  DsAdvicePanel *self = DS_ADVICE_PANEL(object);

  g_clear_pointer(&self->worker, ds_worker_free);
  g_clear_pointer(&self->advice, g_ptr_array_unref);
  G_OBJECT_CLASS(ds_advice_panel_parent_class)->dispose(object);
}

static void
ds_advice_panel_class_init(DsAdvicePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_advice_panel_dispose;
  DS_PANEL_CLASS(klass)->update = ds_advice_panel_update;
  gtk_widget_class_install_action(widget_class, "advice.next", "u", step_through);
  gtk_widget_class_install_action(widget_class, "advice.previous", "u", step_through);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-advice-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, DsAdvicePanel, items);
}

static void
ds_advice_panel_init(DsAdvicePanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->worker = ds_worker_new(advise_in_thread, on_advised, self, g_object_unref,
                               (GDestroyNotify)g_ptr_array_unref);
}
