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
ds_color_from_rgb(guint32 color)
{
  return (GdkRGBA){(float)(color >> 16 & 255) / 255, (float)(color >> 8 & 255) / 255,
                   (float)(color & 255) / 255, 1};
}

GdkRGBA
ds_paint_pass_color(guint index, float alpha)
{
  static const guint32 palette[] = {0x3584e4, 0x2ec27e, 0xc061cb, 0xff9f38, 0x33b2c4, 0xb5835a};
  GdkRGBA color = ds_color_from_rgb(palette[index % G_N_ELEMENTS(palette)]);

  color.alpha = alpha;
  return color;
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
ds_paint_layout(GtkSnapshot *snapshot, PangoLayout *layout, double x, double y,
                const GdkRGBA *color)
{
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(snapshot, layout, color);
  gtk_snapshot_restore(snapshot);
}

void
ds_paint_centred_text(GtkSnapshot *snapshot, PangoLayout *layout, const char *text,
                      const graphene_rect_t *area, const GdkRGBA *color)
{
  PangoRectangle extent;

  if (text)
    pango_layout_set_text(layout, text, -1);
  pango_layout_get_pixel_extents(layout, NULL, &extent);
  ds_paint_layout(
      snapshot, layout,
      roundf(area->origin.x + (area->size.width - (float)extent.width) / 2 - (float)extent.x),
      roundf(area->origin.y + (area->size.height - (float)extent.height) / 2), color);
}

void
ds_paint_pill(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color)
{
  GskRoundedRect pill;

  gsk_rounded_rect_init_from_rect(&pill, area, area->size.height / 2);
  gtk_snapshot_push_rounded_clip(snapshot, &pill);
  gtk_snapshot_append_color(snapshot, color, area);
  gtk_snapshot_pop(snapshot);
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
