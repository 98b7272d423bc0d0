#include "views/ds-paint.h"

#include <math.h>

/* GTK 4.8 has no way to a style's colours but the style context, which 4.10 deprecates. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS

GdkRGBA
ds_paint_foreground(GtkWidget *widget, float alpha)
{
  GdkRGBA color;

  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
  color.alpha *= alpha;
  return color;
}

GdkRGBA
ds_paint_named_color(GtkWidget *widget, const char *name, float alpha)
{
  GdkRGBA color;

  if (!gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), name, &color))
    return ds_paint_foreground(widget, alpha);
  color.alpha *= alpha;
  return color;
}

G_GNUC_END_IGNORE_DEPRECATIONS

GdkRGBA
ds_paint_pass_color(guint index, float alpha)
{
  static const guint32 palette[] = {0x3584e4, 0x2ec27e, 0xc061cb, 0xff9f38, 0x33b2c4, 0xb5835a};
  guint32 rgb = palette[index % G_N_ELEMENTS(palette)];

  return (GdkRGBA){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 0xff) / 255,
                   (float)(rgb & 0xff) / 255, alpha};
}

PangoLayout *
ds_paint_new_layout(GtkWidget *widget, int size)
{
  PangoLayout *layout = gtk_widget_create_pango_layout(widget, NULL);
  PangoFontDescription *font = pango_font_description_new();

  pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
  pango_layout_set_font_description(layout, font);
  pango_font_description_free(font);
  return layout;
}

void
ds_paint_centred_text(GtkSnapshot *snapshot, PangoLayout *layout, const char *text,
                      const graphene_rect_t *area, const GdkRGBA *color)
{
  PangoRectangle extent;

  if (text)
    pango_layout_set_text(layout, text, -1);
  pango_layout_get_pixel_extents(layout, NULL, &extent);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(
      snapshot,
      &GRAPHENE_POINT_INIT(
          roundf(area->origin.x + (area->size.width - (float)extent.width) / 2 - (float)extent.x),
          roundf(area->origin.y + (area->size.height - (float)extent.height) / 2)));
  gtk_snapshot_append_layout(snapshot, layout, color);
  gtk_snapshot_restore(snapshot);
}

void
ds_paint_frame(GtkSnapshot *snapshot, const graphene_rect_t *area, float thickness,
               const GdkRGBA *color)
{
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect(&outline, area, 0);
  gtk_snapshot_append_border(snapshot, &outline,
                             (float[]){thickness, thickness, thickness, thickness},
                             (GdkRGBA[]){*color, *color, *color, *color});
}
