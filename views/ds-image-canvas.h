/* Shows a bitmap with sharp zoom and panning, and tells which pixel is hovered or picked. */
#pragma once

#include "views/ds-bitmap-view.h"

G_BEGIN_DECLS

/* Pixels are counted from the image's top left, flipped or not.
 *
 * Properties: "zoom" (device pixels to a texel), "fit" and "flipped".
 * Signals: "hovered" (x, y; both -1 off the image), "picked" (x, y) and "moved". */
#define DS_TYPE_IMAGE_CANVAS (ds_image_canvas_get_type())
G_DECLARE_FINAL_TYPE(DsImageCanvas, ds_image_canvas, DS, IMAGE_CANVAS, GtkWidget)

typedef enum {
  DS_OUTLINE_VIEWPORT,
  DS_OUTLINE_SCISSOR,
  DS_OUTLINE_CHANGES,
  DS_N_OUTLINES,
} DsOutline;

/* Returns the lines to write inside a texel when it is large enough to hold them. */
typedef char *(*DsTexelTextFunc)(int x, int y, gpointer data);

/* Draws over the image, in the widget's coordinates. */
typedef void (*DsCanvasPaintFunc)(GtkSnapshot *snapshot, gpointer data);

/* The view stays where it is, so that two images can be compared; NULL shows nothing. */
void ds_image_canvas_set_bitmap(DsImageCanvas *self, DsBitmap *bitmap);
/* NULL removes the outline. */
void ds_image_canvas_set_outline(DsImageCanvas *self, DsOutline outline, const DsRect *area);
/* Negative coordinates remove the marker. */
void ds_image_canvas_set_marker(DsImageCanvas *self, int x, int y);
void ds_image_canvas_set_texel_text_func(DsImageCanvas *self, DsTexelTextFunc func, gpointer data);
void ds_image_canvas_set_paint_func(DsImageCanvas *self, DsCanvasPaintFunc func, gpointer data);

/* False if the pointer is not over the image. */
gboolean ds_image_canvas_get_hovered(DsImageCanvas *self, int *x, int *y);

double ds_image_canvas_get_zoom(DsImageCanvas *self);
void ds_image_canvas_set_zoom(DsImageCanvas *self, double zoom);
/* Moves along the usual zoom levels, in for a positive `direction`. */
void ds_image_canvas_step_zoom(DsImageCanvas *self, int direction);
void ds_image_canvas_zoom_to_area(DsImageCanvas *self, const DsRect *area);
void ds_image_canvas_set_fit(DsImageCanvas *self, gboolean fit);
/* Takes the zoom and pan of a canvas of the same size. */
void ds_image_canvas_follow(DsImageCanvas *self, DsImageCanvas *leader);

G_END_DECLS
