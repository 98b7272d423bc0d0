/* Small drawing helpers for widgets that paint themselves. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The widget's text colour. */
GdkRGBA ds_paint_foreground(GtkWidget *widget, float alpha);
/* A named colour of the style sheet, such as "accent_color". */
GdkRGBA ds_paint_named_color(GtkWidget *widget, const char *name, float alpha);
/* From 0xRRGGBB. */
GdkRGBA ds_color_from_rgb(guint32 color);
/* Tells neighbouring passes apart, the same way in every panel. */
GdkRGBA ds_paint_pass_color(guint index, float alpha);

/* A layout in the widget's font, `size` pixels high. */
PangoLayout *ds_paint_new_layout(GtkWidget *widget, int size);
/* `x` and `y` are its top left corner. */
void ds_paint_layout(GtkSnapshot *snapshot, PangoLayout *layout, double x, double y,
                     const GdkRGBA *color);
/* A NULL `text` keeps the layout's own. */
void ds_paint_centred_text(GtkSnapshot *snapshot, PangoLayout *layout, const char *text,
                           const graphene_rect_t *area, const GdkRGBA *color);
/* Fills `area`, with round ends. */
void ds_paint_pill(GtkSnapshot *snapshot, const graphene_rect_t *area, const GdkRGBA *color);
/* A line along the inside of `area`. */
void ds_paint_frame(GtkSnapshot *snapshot, const graphene_rect_t *area, float thickness,
                    const GdkRGBA *color);

G_END_DECLS
