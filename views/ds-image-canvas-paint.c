/* Draws the image canvas: the scaled image, its grid and texel values, outlines and the marker. */
#include "config.h"

#include <glib/gi18n.h>
#include <math.h>

#include "views/ds-image-canvas-private.h"
#include "views/ds-paint.h"

#define GRID_ZOOM 16
#define TEXT_ZOOM 64

static void
snapshot_texels(DsImageCanvas *self, GtkSnapshot *snapshot)
{
  const DsBitmapView *view = &self->view;
  const GdkRGBA line = {0.5F, 0.5F, 0.5F, 0.35F};
  int left = MAX((int)floor(-view->x / view->zoom), 0);
  int top = MAX((int)floor(-view->y / view->zoom), 0);
  int columns = MIN((int)(view->width / view->zoom) + 2, self->image_width - left);
  int rows = MIN((int)(view->height / view->zoom) + 2, self->image_height - top);

  if (view->flipped)
    top = self->image_height - top - rows;
  for (int i = 0; i < columns + rows; i++) {
    DsRect strip = i < columns ? (DsRect){left + i, top, 1, rows}
                               : (DsRect){left, top + i - columns, columns, 1};
    graphene_rect_t place = ds_image_canvas_place_area(self, &strip);

    *(i < columns ? &place.size.width : &place.size.height) = 1;
    gtk_snapshot_append_color(snapshot, &line, &place);
  }

  if (!self->texel_text || view->zoom < TEXT_ZOOM * ds_image_canvas_device_scale(self))
    return;
  g_autoptr(PangoLayout) layout = ds_paint_new_layout(GTK_WIDGET(self), 10);
  pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
  for (int i = 0; i < columns * rows; i++) {
    DsRect texel = {left + i % columns, top + i / columns, 1, 1};
    const guint8 *rgba = (const guint8 *)g_bytes_get_data(self->bitmap->pixels, NULL) +
                         ((gsize)texel.y * self->image_width + texel.x) * 4;
    float ink = 2 * rgba[0] + 7 * rgba[1] + rgba[2] > 1300 ? 0 : 1;
    g_autofree char *text = self->texel_text(texel.x, texel.y, self->texel_text_data);
    graphene_rect_t place = ds_image_canvas_place_area(self, &texel);

    ds_paint_centred_text(snapshot, layout, text, &place, &(GdkRGBA){ink, ink, ink, 0.85F});
  }
}

static void
snapshot_outline(DsImageCanvas *self, GtkSnapshot *snapshot, DsOutline outline)
{
  static const struct {
    const char *name;
    GdkRGBA color;
  } styles[] = {
      [DS_OUTLINE_VIEWPORT] = {N_("Viewport"), {0.38F, 0.63F, 0.92F, 1}},
      [DS_OUTLINE_SCISSOR] = {N_("Scissor"), {0.97F, 0.83F, 0.18F, 1}},
      [DS_OUTLINE_CHANGES] = {NULL, {1, 0.2F, 0.8F, 1}},
  };
  GtkWidget *widget = GTK_WIDGET(self);
  graphene_rect_t place = ds_image_canvas_place_area(self, &self->outlines[outline]);
  graphene_rect_t reach = GRAPHENE_RECT_INIT(-8, -8, gtk_widget_get_width(widget) + 16,
                                             gtk_widget_get_height(widget) + 16);

  /* The scissor is drawn outside the viewport, so that both show when they are the same. */
  graphene_rect_inset(&place, -2.0F * (float)(outline + 1), -2.0F * (float)(outline + 1));
  if (!graphene_rect_intersection(&place, &reach, &place))
    return;
  ds_paint_frame(snapshot, &place, outline == DS_OUTLINE_CHANGES ? 1 : 2, &styles[outline].color);
  if (!styles[outline].name)
    return;

  g_autoptr(PangoLayout) layout = ds_paint_new_layout(widget, 11);
  graphene_rect_t tag = {place.origin, {0, 18}};
  int width;

  pango_layout_set_text(layout, _(styles[outline].name), -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  tag.size.width = (float)width + 10;
  if (outline == DS_OUTLINE_SCISSOR)
    tag.origin.y += MAX(place.size.height - tag.size.height, tag.size.height);
  gtk_snapshot_append_color(snapshot, &styles[outline].color, &tag);
  ds_paint_centred_text(snapshot, layout, NULL, &tag, &(GdkRGBA){0, 0, 0, 1});
}

static void
snapshot_marker(DsImageCanvas *self, GtkSnapshot *snapshot)
{
  graphene_rect_t place =
      ds_image_canvas_place_area(self, &(DsRect){self->marker_x, self->marker_y, 1, 1});
  float room = floorf(MAX(7 - place.size.width, 0) / 2);

  for (int ring = 0; ring < 3; ring++) {
    float shade = ring == 1 ? 1 : 0;

    graphene_rect_inset(&place, -room - 1, -room - 1);
    ds_paint_frame(snapshot, &place, 1, &(GdkRGBA){shade, shade, shade, 1});
    room = 0;
  }
}

void
ds_image_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(widget);
  const Rendering *shown = &self->shown;
  const DsBitmapView *view = &self->view;

  if (!self->bitmap || !self->surface)
    return;

  /* Until the next rendering arrives, the last one is moved to where its pixels now belong. */
  gboolean same_size =
      shown->bitmap->width == self->bitmap->width && shown->bitmap->height == self->bitmap->height;
  const DsBitmapView *target = same_size ? view : &shown->view;
  double ratio = target->zoom / shown->view.zoom;
  double scale = ds_image_canvas_device_scale(self);

  if (!self->node)
    self->node = ds_bitmap_view_new_node(widget, self->surface);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(
      snapshot,
      &GRAPHENE_POINT_INIT((target->x + (shown->covered.x - shown->view.x) * ratio) / scale,
                           (target->y + (shown->covered.y - shown->view.y) * ratio) / scale));
  gtk_snapshot_scale(snapshot, ratio / scale, ratio / scale);
  gtk_snapshot_append_node(snapshot, self->node);
  gtk_snapshot_restore(snapshot);
  if (!same_size)
    return;

  if (view->zoom >= GRID_ZOOM * scale)
    snapshot_texels(self, snapshot);
  for (DsOutline outline = 0; outline < DS_N_OUTLINES; outline++)
    if (self->has_outline[outline])
      snapshot_outline(self, snapshot, outline);
  if (self->paint)
    self->paint(snapshot, self->paint_data);
  if (ds_image_canvas_has_marker(self))
    snapshot_marker(self, snapshot);
}
