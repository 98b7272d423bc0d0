#include "config.h"

#include "views/ds-trigger-button.h"

#include <glib/gi18n.h>

#include "views/ds-inspector-util.h"
#include "views/ds-run-panel.h"

struct _DsTriggerButton {
  AdwBin parent_instance;
  GtkMenuButton *button;
  GtkWidget *list, *entry, *problem;
  DsDashboard *dashboard;
};

G_DEFINE_FINAL_TYPE(DsTriggerButton, ds_trigger_button, ADW_TYPE_BIN)

static GArray *
dup_triggers(DsTriggerButton *self)
{
  DsTarget *target = ds_dashboard_get_target(self->dashboard);
  GArray *triggers = target != NULL ? ds_target_get_watch(target)->triggers : NULL;

  return triggers != NULL ? g_array_copy(triggers) : g_array_new(FALSE, FALSE, sizeof(DsTrigger));
}

static void
remove_trigger(DsTriggerButton *self, GtkWidget *button)
{
  g_auto(DsWatch) change = {.triggers = dup_triggers(self)};
  guint index = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "index"));

  if (index < change.triggers->len)
    g_array_remove_index(change.triggers, index);
  gtk_widget_grab_focus(self->entry);
  ds_dashboard_watch(self->dashboard, &change);
  ds_trigger_button_show(self, self->dashboard);
}

static char *
find_problem(DsTriggerButton *self, DsTrigger *trigger)
{
  const DsRunSnapshot *snapshot = ds_dashboard_get_frames(self->dashboard);
  g_autoptr(GError) error = NULL;
  DsCounterInfo counter;

  if (!ds_trigger_parse(trigger, gtk_editable_get_text(GTK_EDITABLE(self->entry)), &error))
    return g_strdup(error->message);
  if (!ds_catalogue_find(snapshot != NULL ? snapshot->run : NULL, trigger->counter, &counter))
    return g_strdup_printf(_("The catalogue has no counter with the id “%s”"), trigger->counter);
  return g_strdup(counter.unavailable);
}

static void
add_trigger(DsTriggerButton *self)
{
  g_auto(DsWatch) change = {.triggers = dup_triggers(self)};
  GSettings *settings = ds_dashboard_get_settings(self->dashboard);
  g_autofree char *level = g_settings_get_string(settings, "capture-level");
  DsTrigger trigger = {0};
  g_autofree char *problem = find_problem(self, &trigger);

  gtk_label_set_text(GTK_LABEL(self->problem), problem != NULL ? problem : "");
  gtk_widget_set_visible(self->problem, problem != NULL);
  if (problem != NULL)
    return;
  trigger.level = g_intern_string(level);
  trigger.budget = (guint64)g_settings_get_uint(settings, "capture-budget") * 1000 * 1000;
  g_array_append_val(change.triggers, trigger);
  gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
  ds_dashboard_watch(self->dashboard, &change);
  ds_trigger_button_show(self, self->dashboard);
}

static void
add_row(DsTriggerButton *self, const DsTrigger *trigger, guint index)
{
  g_autofree char *text = ds_trigger_to_string(trigger);
  g_autofree char *name = g_strdup_printf(_("Remove %s"), text);
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label = ds_run_label_new(text, "monospace");
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic",
                                   "has-frame", FALSE, "tooltip-text", name, NULL);

  gtk_widget_set_hexpand(label, TRUE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_object_set_data(G_OBJECT(button), "index", GUINT_TO_POINTER(index));
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(remove_trigger), self);
  gtk_box_append(GTK_BOX(row), label);
  gtk_box_append(GTK_BOX(row), button);
  gtk_box_append(GTK_BOX(self->list), row);
}

static gboolean
is_listed(DsTriggerButton *self, GArray *triggers)
{
  GtkWidget *row = gtk_widget_get_first_child(self->list);

  for (guint i = 0; i < triggers->len; i++, row = gtk_widget_get_next_sibling(row)) {
    g_autofree char *text = ds_trigger_to_string(&g_array_index(triggers, DsTrigger, i));

    if (row == NULL ||
        !g_str_equal(text, gtk_label_get_text(GTK_LABEL(gtk_widget_get_first_child(row)))))
      return FALSE;
  }
  return row == NULL;
}

void
ds_trigger_button_show(DsTriggerButton *self, DsDashboard *dashboard)
{
  g_autoptr(GArray) triggers = NULL;
  g_autofree char *label = NULL;

  self->dashboard = dashboard;
  triggers = dup_triggers(self);
  gtk_widget_set_visible(GTK_WIDGET(self), ds_dashboard_get_target(dashboard) != NULL);
  if (is_listed(self, triggers))
    return;
  ds_box_remove_all(GTK_BOX(self->list));
  for (guint i = 0; i < triggers->len; i++)
    add_row(self, &g_array_index(triggers, DsTrigger, i), i);
  label = g_strdup_printf(ngettext("%u Trigger", "%u Triggers", triggers->len), triggers->len);
  gtk_menu_button_set_label(self->button, triggers->len > 0 ? label : _("Triggers"));
}

static void
ds_trigger_button_class_init(DsTriggerButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/ds-trigger-button.ui");
  gtk_widget_class_bind_template_child(widget_class, DsTriggerButton, button);
  gtk_widget_class_bind_template_child(widget_class, DsTriggerButton, entry);
  gtk_widget_class_bind_template_child(widget_class, DsTriggerButton, list);
  gtk_widget_class_bind_template_child(widget_class, DsTriggerButton, problem);
  gtk_widget_class_bind_template_callback(widget_class, add_trigger);
}

static void
ds_trigger_button_init(DsTriggerButton *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
