#include "config.h"

#include "views/ds-swatch.h"

#include <glib/gi18n.h>

struct _DsSwatch {
  GtkWidget parent_instance;
  GdkRGBA color;
};

G_DEFINE_FINAL_TYPE(DsSwatch, ds_swatch, GTK_TYPE_WIDGET)

static void
ds_swatch_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  static const GdkRGBA light = {0.8f, 0.8f, 0.8f, 1}, dark = {0.55f, 0.55f, 0.55f, 1};
  DsSwatch *self = DS_SWATCH(widget);
  float half = (float)gtk_widget_get_width(widget) / 2;
  float height = (float)gtk_widget_get_height(widget);
  GdkRGBA opaque = {self->color.red, self->color.green, self->color.blue, 1};

  gtk_snapshot_append_color(snapshot, &opaque, &GRAPHENE_RECT_INIT(0, 0, half, height));
  gtk_snapshot_append_color(snapshot, &light, &GRAPHENE_RECT_INIT(half, 0, half, height));
  gtk_snapshot_append_color(snapshot, &dark, &GRAPHENE_RECT_INIT(half, 0, half / 2, height / 2));
  gtk_snapshot_append_color(snapshot, &dark,
                            &GRAPHENE_RECT_INIT(half * 1.5f, height / 2, half / 2, height / 2));
  gtk_snapshot_append_color(snapshot, &self->color, &GRAPHENE_RECT_INIT(half, 0, half, height));
}

static void
ds_swatch_class_init(DsSwatchClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  widget_class->snapshot = ds_swatch_snapshot;
  gtk_widget_class_set_css_name(widget_class, "swatch");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ds_swatch_init(DsSwatch *self)
{
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_valign(GTK_WIDGET(self), GTK_ALIGN_CENTER);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Colour swatch"), -1);
}

GtkWidget *
ds_swatch_new(void)
{
  return g_object_new(DS_TYPE_SWATCH, NULL);
}

/* Written so that NaN gives 0. */
static float
unit(double value)
{
  return value > 0 ? (float)MIN(value, 1) : 0;
}

void
ds_swatch_set_color(DsSwatch *self, const double *components, guint count)
{
  g_return_if_fail(count >= 3);

  GdkRGBA color = {unit(components[0]), unit(components[1]), unit(components[2]),
                   count > 3 ? unit(components[3]) : 1};

  if (gdk_rgba_equal(&color, &self->color))
    return;
  self->color = color;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}
