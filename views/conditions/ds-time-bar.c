#include "config.h"

#include "views/conditions/ds-time-bar.h"

#include <glib/gi18n.h>
#include <math.h>

/* The slider counts in halves of a doubling. */
#define NOTCHES_PER_DOUBLING 2

struct _DsTimeBar {
  GtkBox parent_instance;
  GtkWidget *pause;
  GtkLabel *speed_label;
  GtkRange *slider;
  GtkSpinButton *interval;
  GtkLabel *explanation;
  GtkLabel *follow_hint;
  DsControls *controls;
  gboolean syncing;
};

G_DEFINE_FINAL_TYPE(DsTimeBar, ds_time_bar, GTK_TYPE_BOX)

static double
to_notch(double speed)
{
  return round(log2(speed) * NOTCHES_PER_DOUBLING);
}

static void
on_slider_moved(DsTimeBar *self)
{
  if (!self->syncing && self->controls != NULL)
    ds_controls_set_speed(self->controls,
                          exp2(round(gtk_range_get_value(self->slider)) / NOTCHES_PER_DOUBLING));
}

static const char *
hint_following(DsTimeBar *self, const DsTimeState *time)
{
  if (time->event_missing)
    return _("The program’s frame no longer has that event, or its image cannot be read. Capture "
             "the paused frame.");
  return gtk_widget_is_sensitive(gtk_label_get_mnemonic_widget(self->follow_hint))
             ? _("In the program’s own window, while it is paused")
             : _("Capture a frame first");
}

static void
sync_bar(DsTimeBar *self)
{
  const DsTimeState *time = ds_controls_get_time(self->controls);
  const char *action = time->paused ? _("Resume") : _("Pause");
  g_autofree char *speed = ds_time_format_speed(time->speed);
  g_autofree char *explanation = ds_time_state_explain(time);

  self->syncing = TRUE;
  gtk_range_set_value(self->slider, to_notch(time->speed));
  self->syncing = FALSE;
  gtk_label_set_text(self->speed_label, speed);
  gtk_button_set_icon_name(GTK_BUTTON(self->pause), time->paused ? "media-playback-start-symbolic"
                                                                 : "media-playback-pause-symbolic");
  gtk_widget_set_tooltip_text(self->pause, action);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->pause), GTK_ACCESSIBLE_PROPERTY_LABEL, action,
                                 -1);
  gtk_label_set_text(self->follow_hint, hint_following(self, time));
  gtk_label_set_text(self->explanation, explanation != NULL ? explanation : "");
  gtk_widget_set_visible(GTK_WIDGET(self->explanation), explanation != NULL);
}

void
ds_time_bar_set_controls(DsTimeBar *self, DsControls *controls)
{
  self->controls = g_object_ref(controls);
  g_signal_connect_object(controls, "changed", G_CALLBACK(sync_bar), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  sync_bar(self);
}

double
ds_time_bar_get_interval(DsTimeBar *self)
{
  gtk_spin_button_update(self->interval);
  return gtk_spin_button_get_value(self->interval);
}

static void
ds_time_bar_dispose(GObject *object)
{
  DsTimeBar *self = DS_TIME_BAR(object);

  if (self->controls != NULL)
    g_signal_handlers_disconnect_by_data(self->controls, self);
  g_clear_object(&self->controls);
  G_OBJECT_CLASS(ds_time_bar_parent_class)->dispose(object);
}

static void
ds_time_bar_class_init(DsTimeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ds_time_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/drawscope/views/conditions/ds-time-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, DsTimeBar, explanation);
  gtk_widget_class_bind_template_child(widget_class, DsTimeBar, follow_hint);
  gtk_widget_class_bind_template_child(widget_class, DsTimeBar, interval);
  gtk_widget_class_bind_template_child(widget_class, DsTimeBar, pause);
  gtk_widget_class_bind_template_child(widget_class, DsTimeBar, slider);
  gtk_widget_class_bind_template_child(widget_class, DsTimeBar, speed_label);
  gtk_widget_class_bind_template_callback(widget_class, on_slider_moved);
}

static void
ds_time_bar_init(DsTimeBar *self)
{
  static const struct {
    double speed;
    const char *label;
  } marks[] = {{DS_SLOWEST_SPEED, "1/64"}, {0.125, "1/8"}, {1, "1"}, {DS_FASTEST_SPEED, "8"}};

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_range_set_range(self->slider, to_notch(DS_SLOWEST_SPEED), to_notch(DS_FASTEST_SPEED));
  gtk_range_set_increments(self->slider, 1, NOTCHES_PER_DOUBLING);
  for (guint i = 0; i < G_N_ELEMENTS(marks); i++)
    gtk_scale_add_mark(GTK_SCALE(self->slider), to_notch(marks[i].speed), GTK_POS_BOTTOM,
                       marks[i].label);
}
