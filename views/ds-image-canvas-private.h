/* What the parts of the image canvas share. */
#pragma once

#include "model/ds-worker.h"
#include "views/ds-image-canvas.h"

G_BEGIN_DECLS

typedef struct {
  DsBitmap *bitmap;
  DsBitmapView view;
  GdkRectangle covered;
} Rendering;

struct _DsImageCanvas {
  GtkWidget parent_instance;

  DsBitmap *bitmap;
  /* Outlives the bitmap, so that the view survives an event with no image. */
  int image_width, image_height;
  DsBitmapView view;
  gboolean fit;

  DsWorker *renderer;
  cairo_surface_t *surface;
  GskRenderNode *node; /* made from `surface` when it is first drawn */
  Rendering shown;     /* what `surface` was made from */

  DsRect outlines[DS_N_OUTLINES];
  gboolean has_outline[DS_N_OUTLINES];
  int marker_x, marker_y;
  DsTexelTextFunc texel_text;
  gpointer texel_text_data;
  DsCanvasPaintFunc paint;
  gpointer paint_data;

  gboolean has_pointer;
  double pointer_x, pointer_y;
  int hovered_x, hovered_y;
  DsBitmapView gesture_start;
  gboolean dragged;
  double scrolled;
};

int ds_image_canvas_device_scale(DsImageCanvas *self);
/* Takes a point of the widget. It names the texel that ds_bitmap_view_render() puts there. */
gboolean ds_image_canvas_find_texel(DsImageCanvas *self, double x, double y, int *texel_x,
                                    int *texel_y);
/* Where an area of the image is in the widget. */
graphene_rect_t ds_image_canvas_place_area(DsImageCanvas *self, const DsRect *area);
void ds_image_canvas_update_hovered(DsImageCanvas *self);
/* Keeps in place what is at a point of the widget. */
void ds_image_canvas_zoom_about(DsImageCanvas *self, double zoom, double x, double y);
double ds_image_canvas_next_zoom(double zoom, int direction);
void ds_image_canvas_pan_to(DsImageCanvas *self, double x, double y);
void ds_image_canvas_centre_on(DsImageCanvas *self, const DsRect *area);
gboolean ds_image_canvas_has_marker(DsImageCanvas *self);
/* The middle of the marked pixel, if that is in view. */
gboolean ds_image_canvas_find_marker(DsImageCanvas *self, graphene_point_t *point);

void ds_image_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
void ds_image_canvas_init_input(DsImageCanvas *self);

G_END_DECLS
