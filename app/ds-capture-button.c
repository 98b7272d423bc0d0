#include "config.h"

#include "app/ds-capture-button.h"

#include <glib/gi18n.h>

#include "app/ds-application.h"

#define MEGABYTE 1000000

struct _DsCaptureButton {
  AdwBin parent_instance;
  GtkStack *stack;
  AdwButtonContent *content;
  GtkLabel *progress;
  GtkSpinner *spinner;
  GtkSpinButton *burst;
  GtkSpinButton *budget;
  GtkCheckButton *only_range;
  GtkSpinButton *first_event;
  GtkSpinButton *last_event;
};

G_DEFINE_FINAL_TYPE(DsCaptureButton, ds_capture_button, ADW_TYPE_BIN)

DsCaptureRequest
ds_capture_button_get_request(DsCaptureButton *self)
{
  g_autofree char *level = g_settings_get_string(ds_settings(), "capture-level");
  DsCaptureRequest request = {
      .count = gtk_spin_button_get_value_as_int(self->burst),
      .level = g_intern_string(level),
      .budget = (guint64)gtk_spin_button_get_value_as_int(self->budget) * MEGABYTE,
  };

  if (gtk_check_button_get_active(self->only_range)) {
    guint first = gtk_spin_button_get_value_as_int(self->first_event);
    guint last = gtk_spin_button_get_value_as_int(self->last_event);

    request.first_event = MIN(first, last);
    request.last_event = MAX(first, last);
  }
  return request;
}

void
ds_capture_button_set_busy(DsCaptureButton *self, gboolean busy)
{
  if (!busy)
    gtk_label_set_text(self->progress, _("Waiting for a frame…"));
  gtk_spinner_set_spinning(self->spinner, busy);
  gtk_stack_set_visible_child_name(self->stack, busy ? "busy" : "idle");
}

void
ds_capture_button_set_progress(DsCaptureButton *self, guint events, guint64 bytes)
{
  g_autofree char *size = g_format_size(bytes);
  g_autofree char *text =
      g_strdup_printf(ngettext("%u event, %s", "%u events, %s", events), events, size);

  gtk_label_set_text(self->progress, text);
}

static void
on_burst_changed(DsCaptureButton *self)
{
  int count = gtk_spin_button_get_value_as_int(self->burst);
  g_autofree char *text = g_strdup_printf(_("Capture ×%d"), count);

  adw_button_content_set_label(self->content, count > 1 ? text : _("Capture"));
}

static gboolean
on_budget_output(GtkSpinButton *budget)
{
  if (gtk_spin_button_get_value_as_int(budget) != 0)
    return FALSE;
  gtk_editable_set_text(GTK_EDITABLE(budget), _("None"));
  return TRUE;
}

/* libadwaita 1.2 gives the arrow of a split button no accessible name. */
static void
name_arrow(GtkWidget *split_button)
{
  for (GtkWidget *child = gtk_widget_get_first_child(split_button); child != NULL;
       child = gtk_widget_get_next_sibling(child))
    if (GTK_IS_MENU_BUTTON(child))
      gtk_accessible_update_property(GTK_ACCESSIBLE(child), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                     _("Capture Options"), -1);
}

static void
ds_capture_button_class_init(DsCaptureButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/app/ds-capture-button.ui");
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, budget);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, burst);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, content);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, first_event);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, last_event);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, only_range);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, progress);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, spinner);
  gtk_widget_class_bind_template_child(widget_class, DsCaptureButton, stack);
  gtk_widget_class_bind_template_callback(widget_class, on_budget_output);
  gtk_widget_class_bind_template_callback(widget_class, on_burst_changed);
}

static void
ds_capture_button_init(DsCaptureButton *self)
{
  g_autoptr(GSimpleActionGroup) options = g_simple_action_group_new();
  g_autoptr(GAction) level = g_settings_create_action(ds_settings(), "capture-level");

  gtk_widget_init_template(GTK_WIDGET(self));
  name_arrow(gtk_stack_get_child_by_name(self->stack, "idle"));
  g_action_map_add_action(G_ACTION_MAP(options), level);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "options", G_ACTION_GROUP(options));
  g_settings_bind(ds_settings(), "capture-budget", self->budget, "value", G_SETTINGS_BIND_DEFAULT);
}
