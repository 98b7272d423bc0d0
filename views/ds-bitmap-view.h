/* Scales a bitmap to the screen without GL, which would blur it or might be absent. */
#pragma once

#include <gtk/gtk.h>

#include "model/ds-display.h"

G_BEGIN_DECLS

/* Where an image lies in an area of the screen. All figures are in device pixels. */
typedef struct {
  int width, height; /* of the area */
  double x, y;       /* the corner of the image that is shown at the top left */
  double zoom;
  gboolean flipped;
} DsBitmapView;

/* Scales just the part that is in view, over a checkerboard: sharp when enlarging, averaged when
 * reducing. `covered` receives its place in the area. NULL if none of it is in view. Any thread. */
cairo_surface_t *ds_bitmap_view_render(const DsBitmapView *view, const DsBitmap *bitmap,
                                       GdkRectangle *covered);

/* Draws `surface` at the origin, in the way that is cheapest for the widget's renderer. */
GskRenderNode *ds_bitmap_view_new_node(GtkWidget *widget, cairo_surface_t *surface);

/* All of a bitmap, pixel for pixel. */
GdkTexture *ds_bitmap_to_texture(const DsBitmap *bitmap);

G_END_DECLS
