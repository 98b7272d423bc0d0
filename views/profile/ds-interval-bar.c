#include "views/profile/ds-interval-bar.h"

#include <math.h>

#include "views/ds-paint.h"

#define THICKNESS 8

struct _DsIntervalBar {
  GtkWidget parent_instance;
  DsEstimate fraction;
};

G_DEFINE_FINAL_TYPE(DsIntervalBar, ds_interval_bar, GTK_TYPE_WIDGET)

static float
to_x(GtkWidget *widget, double fraction)
{
  return (float)round(CLAMP(fraction, 0, 1) * (gtk_widget_get_width(widget) - 1));
}

static void
ds_interval_bar_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  const DsEstimate *fraction = &DS_INTERVAL_BAR(widget)->fraction;
  float top = floorf((float)(gtk_widget_get_height(widget) - THICKNESS) / 2);
  GdkRGBA trough = ds_paint_named_color(widget, "window_fg_color", 0.08F);
  GdkRGBA ink = ds_paint_named_color(widget, "window_fg_color", 0.75F);
  GdkRGBA fill = ds_paint_foreground(widget, 1);
  GskRoundedRect outline;

  if (!isfinite(fraction->value))
    return;
  gsk_rounded_rect_init_from_rect(
      &outline, &GRAPHENE_RECT_INIT(0, top, gtk_widget_get_width(widget), THICKNESS), 2);
  gtk_snapshot_push_rounded_clip(snapshot, &outline);
  gtk_snapshot_append_color(snapshot, &trough, &outline.bounds);
  gtk_snapshot_append_color(snapshot, &fill,
                            &GRAPHENE_RECT_INIT(0, top, to_x(widget, fraction->value), THICKNESS));
  gtk_snapshot_pop(snapshot);
  if (!isfinite(fraction->low) || !isfinite(fraction->high))
    return;

  float low = to_x(widget, fraction->low), high = to_x(widget, fraction->high);
  if (high - low < 2)
    return;
  gtk_snapshot_append_color(snapshot, &ink,
                            &GRAPHENE_RECT_INIT(low, top + THICKNESS / 2.0F - 1, high - low, 1));
  gtk_snapshot_append_color(snapshot, &ink, &GRAPHENE_RECT_INIT(low, top, 1, THICKNESS));
  gtk_snapshot_append_color(snapshot, &ink, &GRAPHENE_RECT_INIT(high, top, 1, THICKNESS));
}

void
ds_interval_bar_set(DsIntervalBar *self, DsEstimate fraction)
{
  self->fraction = fraction;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
ds_interval_bar_class_init(DsIntervalBarClass *klass)
{
  GTK_WIDGET_CLASS(klass)->snapshot = ds_interval_bar_snapshot;
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "intervalbar");
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ds_interval_bar_init(DsIntervalBar *self)
{
  gtk_widget_set_hexpand(GTK_WIDGET(self), TRUE);
}
