#include "config.h"

#include "views/conditions/ds-conditions-badge.h"

#include <glib/gi18n.h>

#include "views/ds-panel.h"

/* So many may not fit, and are counted. */
#define MANY 3

struct _DsConditionsBadge {
  GtkButton parent_instance;
  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE(DsConditionsBadge, ds_conditions_badge, GTK_TYPE_BUTTON)

static const char *
describe_standstill(const DsTimeState *time)
{
  static const char *const words[] = {
      [DS_STANDSTILL_STILL] = N_("standing still"),
      [DS_STANDSTILL_CREEPING] = N_("but creeping"),
      [DS_STANDSTILL_MOVING] = N_("but still moving"),
      [DS_STANDSTILL_UNREADABLE] = NULL,
  };
  const char *word = time->suspend ? N_("suspended") : words[time->standstill];

  return time->paused && word != NULL ? _(word) : NULL;
}

static void
sync_badge(DsConditionsBadge *self, DsControls *controls)
{
  const DsConditions *conditions = ds_controls_get_conditions(controls);
  DsTimeState time = ds_time_state_parse(conditions->clock);
  g_autofree char *summary = ds_conditions_summarize(conditions);
  g_autofree char *explanation = ds_time_state_explain(&time);
  g_autofree char *tooltip = g_strjoin("\n", summary, explanation, NULL);
  /* The clock comes last in a summary, so these words follow "Paused". */
  g_autofree char *text = g_strjoin(", ", summary, describe_standstill(&time), NULL);
  guint count = conditions->diagnosing ? 0 : ds_experiments_count(conditions->experiments);
  g_autofree char *counted =
      g_strdup_printf(ngettext("%u experiment: %s", "%u experiments: %s", count), count, text);

  gtk_widget_set_visible(GTK_WIDGET(self), summary != NULL);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self), tooltip);
  gtk_label_set_text(self->label, count >= MANY ? counted : text);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, text, -1);
}

void
ds_conditions_badge_set_controls(DsConditionsBadge *self, DsControls *controls)
{
  g_signal_connect_object(controls, "changed", G_CALLBACK(sync_badge), self, G_CONNECT_SWAPPED);
  sync_badge(self, controls);
}

static void
ds_conditions_badge_clicked(GtkButton *button)
{
  ds_panel_present(GTK_WIDGET(button), "experiments");
}

static void
ds_conditions_badge_class_init(DsConditionsBadgeClass *klass)
{
  GTK_BUTTON_CLASS(klass)->clicked = ds_conditions_badge_clicked;
}

static void
ds_conditions_badge_init(DsConditionsBadge *self)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);

  self->label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name("ds-experiment-symbolic"));
  gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->label));
  gtk_button_set_child(GTK_BUTTON(self), box);
  gtk_widget_set_focus_on_click(GTK_WIDGET(self), FALSE);
  gtk_widget_add_css_class(GTK_WIDGET(self), "conditions");
}
