#include <math.h>

#include "views/ds-image-canvas-private.h"

#define FIT_MARGIN 8

static const double zoom_levels[] = {1.0 / 64, 1.0 / 32, 1.0 / 16, 0.125, 0.25, 1.0 / 3, 0.5, 0.75,
                                     1,        1.5,      2,        3,     4,    6,       8,   12,
                                     16,       24,       32,       48,    64,   96,      128};
#define MIN_ZOOM zoom_levels[0]
#define MAX_ZOOM zoom_levels[G_N_ELEMENTS(zoom_levels) - 1]

enum {
  PROP_ZOOM = 1,
  PROP_FIT,
  PROP_FLIPPED,
  N_PROPS
};
enum {
  HOVERED,
  PICKED,
  MOVED,
  N_SIGNALS
};

static GParamSpec *properties[N_PROPS];
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(DsImageCanvas, ds_image_canvas, GTK_TYPE_WIDGET)

static void
rendering_free(gpointer data)
{
  ds_bitmap_unref(((Rendering *)data)->bitmap);
  g_free(data);
}

static gpointer
render_in_thread(gpointer request, GCancellable *cancellable, GError **error)
{
  Rendering *rendering = request;
  cairo_surface_t *surface =
      ds_bitmap_view_render(&rendering->view, rendering->bitmap, &rendering->covered);

  if (!surface)
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "Nothing is in view");
  return surface;
}

static void
drop_rendering(DsImageCanvas *self)
{
  g_clear_pointer(&self->node, gsk_render_node_unref);
  g_clear_pointer(&self->surface, cairo_surface_destroy);
  g_clear_pointer(&self->shown.bitmap, ds_bitmap_unref);
}

static void
on_rendered(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsImageCanvas *self = owner;

  drop_rendering(self);
  self->surface = cairo_surface_reference(result);
  self->shown = *(Rendering *)request;
  ds_bitmap_ref(self->shown.bitmap);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

int
ds_image_canvas_device_scale(DsImageCanvas *self)
{
  return gtk_widget_get_scale_factor(GTK_WIDGET(self));
}

gboolean
ds_image_canvas_find_texel(DsImageCanvas *self, double x, double y, int *texel_x, int *texel_y)
{
  const DsBitmapView *view = &self->view;

  *texel_x = *texel_y = -1;
  if (!self->bitmap)
    return FALSE;

  /* GTK maps the pointer in single precision, which can leave a whole number just short. */
  double scale = ds_image_canvas_device_scale(self);
  double column = floor((floor(x * scale + 0.01) + 0.5 - view->x) / view->zoom);
  double row = floor((floor(y * scale + 0.01) + 0.5 - view->y) / view->zoom);
  if (column < 0 || row < 0 || column >= self->image_width || row >= self->image_height)
    return FALSE;

  *texel_x = (int)column;
  *texel_y = view->flipped ? self->image_height - 1 - (int)row : (int)row;
  return TRUE;
}

graphene_rect_t
ds_image_canvas_place_area(DsImageCanvas *self, const DsRect *area)
{
  const DsBitmapView *view = &self->view;
  double row = view->flipped ? (double)self->image_height - area->y - area->height : area->y;
  double scale = ds_image_canvas_device_scale(self);

  return GRAPHENE_RECT_INIT(
      round(view->x + area->x * view->zoom) / scale, round(view->y + row * view->zoom) / scale,
      round(area->width * view->zoom) / scale, round(area->height * view->zoom) / scale);
}

void
ds_image_canvas_update_hovered(DsImageCanvas *self)
{
  int x = -1, y = -1;

  if (self->has_pointer)
    ds_image_canvas_find_texel(self, self->pointer_x, self->pointer_y, &x, &y);
  if (x == self->hovered_x && y == self->hovered_y)
    return;
  self->hovered_x = x;
  self->hovered_y = y;
  g_signal_emit(self, signals[HOVERED], 0, x, y);
}

/* An image that is smaller than the area is centred; any part of a larger one can reach the middle.
 */
static double
constrain(double origin, double extent, int area)
{
  if (extent <= area)
    return floor((area - extent) / 2);
  return round(CLAMP(origin, area / 2.0 - extent, area / 2.0));
}

static void
update_view(DsImageCanvas *self)
{
  DsBitmapView *view = &self->view;

  if (!self->bitmap || view->width <= 0 || view->height <= 0)
    return;

  if (self->fit) {
    int margin = 2 * FIT_MARGIN * ds_image_canvas_device_scale(self);
    double zoom = MIN((double)(view->width - margin) / self->image_width,
                      (double)(view->height - margin) / self->image_height);

    /* Whole multiples keep the texels of a small image square and equal. */
    zoom = CLAMP(zoom >= 2 ? floor(zoom) : zoom, MIN_ZOOM, MAX_ZOOM);
    if (zoom != view->zoom) {
      view->zoom = zoom;
      g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ZOOM]);
    }
  }
  view->x = constrain(view->x, self->image_width * view->zoom, view->width);
  view->y = constrain(view->y, self->image_height * view->zoom, view->height);

  Rendering *rendering = g_new0(Rendering, 1);
  rendering->bitmap = ds_bitmap_ref(self->bitmap);
  rendering->view = *view;
  ds_worker_submit(self->renderer, rendering);
  ds_image_canvas_update_hovered(self);
  g_signal_emit(self, signals[MOVED], 0);
}

void
ds_image_canvas_follow(DsImageCanvas *self, DsImageCanvas *leader)
{
  const DsBitmapView *view = &leader->view;

  if (self->fit == leader->fit && self->view.zoom == view->zoom && self->view.x == view->x &&
      self->view.y == view->y)
    return;
  self->view.zoom = view->zoom;
  self->fit = leader->fit;
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_FIT]);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ZOOM]);
  ds_image_canvas_pan_to(self, view->x, view->y);
}

void
ds_image_canvas_zoom_about(DsImageCanvas *self, double zoom, double x, double y)
{
  DsBitmapView *view = &self->view;
  double device_x = x * ds_image_canvas_device_scale(self),
         device_y = y * ds_image_canvas_device_scale(self);

  zoom = CLAMP(zoom, MIN_ZOOM, MAX_ZOOM);
  view->x = device_x - (device_x - view->x) * zoom / view->zoom;
  view->y = device_y - (device_y - view->y) * zoom / view->zoom;
  view->zoom = zoom;
  ds_image_canvas_set_fit(self, FALSE);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ZOOM]);
  update_view(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

double
ds_image_canvas_next_zoom(double zoom, int direction)
{
  const int count = G_N_ELEMENTS(zoom_levels);

  for (int i = 0; i < count; i++) {
    double level = zoom_levels[direction > 0 ? i : count - 1 - i];

    if (direction > 0 ? level > zoom * 1.05 : level < zoom / 1.05)
      return level;
  }
  return zoom;
}

void
ds_image_canvas_pan_to(DsImageCanvas *self, double x, double y)
{
  self->view.x = x;
  self->view.y = y;
  update_view(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ds_image_canvas_centre_on(DsImageCanvas *self, const DsRect *area)
{
  const DsBitmapView *view = &self->view;
  double row = area->y + area->height / 2.0;

  ds_image_canvas_pan_to(self, view->width / 2.0 - (area->x + area->width / 2.0) * view->zoom,
                         view->height / 2.0 -
                             (view->flipped ? self->image_height - row : row) * view->zoom);
}

gboolean
ds_image_canvas_has_marker(DsImageCanvas *self)
{
  return self->bitmap && self->marker_x >= 0 && self->marker_x < self->image_width &&
         self->marker_y >= 0 && self->marker_y < self->image_height;
}

gboolean
ds_image_canvas_find_marker(DsImageCanvas *self, graphene_point_t *point)
{
  if (!ds_image_canvas_has_marker(self))
    return FALSE;

  graphene_rect_t place =
      ds_image_canvas_place_area(self, &(DsRect){self->marker_x, self->marker_y, 1, 1});
  graphene_rect_get_center(&place, point);
  return gtk_widget_contains(GTK_WIDGET(self), point->x, point->y);
}

static void
ds_image_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(widget);
  DsBitmapView *view = &self->view;

  width *= ds_image_canvas_device_scale(self);
  height *= ds_image_canvas_device_scale(self);
  if (width == view->width && height == view->height)
    return;
  view->x += (width - view->width) / 2.0;
  view->y += (height - view->height) / 2.0;
  view->width = width;
  view->height = height;
  update_view(self);
}

static void
ds_image_canvas_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(object);

  if (id == PROP_ZOOM)
    g_value_set_double(value, self->view.zoom);
  else
    g_value_set_boolean(value, id == PROP_FIT ? self->fit : self->view.flipped);
}

static void
ds_image_canvas_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(object);
  DsBitmapView *view = &self->view;

  if (id == PROP_FIT) {
    ds_image_canvas_set_fit(self, g_value_get_boolean(value));
  } else if (view->flipped != g_value_get_boolean(value)) {
    view->flipped = !view->flipped;
    ds_image_canvas_pan_to(self, view->x, view->height - view->y - self->image_height * view->zoom);
  }
}

static void
ds_image_canvas_dispose(GObject *object)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(object);

  g_clear_pointer(&self->renderer, ds_worker_free);
  drop_rendering(self);
  g_clear_pointer(&self->bitmap, ds_bitmap_unref);
  G_OBJECT_CLASS(ds_image_canvas_parent_class)->dispose(object);
}

static void
ds_image_canvas_class_init(DsImageCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GParamFlags writable = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->get_property = ds_image_canvas_get_property;
  object_class->set_property = ds_image_canvas_set_property;
  object_class->dispose = ds_image_canvas_dispose;
  widget_class->snapshot = ds_image_canvas_snapshot;
  widget_class->size_allocate = ds_image_canvas_size_allocate;

  properties[PROP_ZOOM] = g_param_spec_double("zoom", NULL, NULL, MIN_ZOOM, MAX_ZOOM, 1,
                                              G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  properties[PROP_FIT] = g_param_spec_boolean("fit", NULL, NULL, TRUE, writable);
  properties[PROP_FLIPPED] = g_param_spec_boolean("flipped", NULL, NULL, FALSE, writable);
  g_object_class_install_properties(object_class, N_PROPS, properties);

  signals[HOVERED] = g_signal_new("hovered", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_INT);
  signals[PICKED] = g_signal_new("picked", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_INT);
  signals[MOVED] = g_signal_new("moved", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name(widget_class, "imagecanvas");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ds_image_canvas_init(DsImageCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  self->view.zoom = 1;
  self->fit = TRUE;
  self->marker_x = self->marker_y = self->hovered_x = self->hovered_y = -1;
  self->renderer = ds_worker_new(render_in_thread, on_rendered, self, rendering_free,
                                 (GDestroyNotify)cairo_surface_destroy);

  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_cursor_from_name(widget, "crosshair");

  ds_image_canvas_init_input(self);
}

void
ds_image_canvas_set_bitmap(DsImageCanvas *self, DsBitmap *bitmap)
{
  DsBitmapView *view = &self->view;

  if (bitmap == self->bitmap)
    return;
  if (bitmap)
    ds_bitmap_ref(bitmap);
  g_clear_pointer(&self->bitmap, ds_bitmap_unref);
  self->bitmap = bitmap;
  if (!bitmap) {
    ds_worker_cancel(self->renderer);
    drop_rendering(self);
    ds_image_canvas_update_hovered(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    return;
  }

  /* Another mip, or a smaller target of the same scene, keeps the same part in the same place. */
  if (!self->fit && self->image_width && self->image_width != (int)bitmap->width) {
    view->zoom = CLAMP(view->zoom * self->image_width / bitmap->width, MIN_ZOOM, MAX_ZOOM);
    g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ZOOM]);
  }
  self->image_width = bitmap->width;
  self->image_height = bitmap->height;
  update_view(self);
}

void
ds_image_canvas_set_outline(DsImageCanvas *self, DsOutline outline, const DsRect *area)
{
  if (area
          ? !self->has_outline[outline] || memcmp(area, &self->outlines[outline], sizeof *area) != 0
          : self->has_outline[outline])
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->has_outline[outline] = area != NULL;
  if (area)
    self->outlines[outline] = *area;
}

void
ds_image_canvas_set_marker(DsImageCanvas *self, int x, int y)
{
  if (x == self->marker_x && y == self->marker_y)
    return;
  self->marker_x = x;
  self->marker_y = y;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ds_image_canvas_set_texel_text_func(DsImageCanvas *self, DsTexelTextFunc func, gpointer data)
{
  self->texel_text = func;
  self->texel_text_data = data;
}

void
ds_image_canvas_set_paint_func(DsImageCanvas *self, DsCanvasPaintFunc func, gpointer data)
{
  self->paint = func;
  self->paint_data = data;
}

gboolean
ds_image_canvas_get_hovered(DsImageCanvas *self, int *x, int *y)
{
  *x = self->hovered_x;
  *y = self->hovered_y;
  return self->hovered_x >= 0;
}

double
ds_image_canvas_get_zoom(DsImageCanvas *self)
{
  return self->view.zoom;
}

void
ds_image_canvas_set_zoom(DsImageCanvas *self, double zoom)
{
  GtkWidget *widget = GTK_WIDGET(self);
  graphene_point_t point;

  if (!ds_image_canvas_find_marker(self, &point))
    point = GRAPHENE_POINT_INIT(gtk_widget_get_width(widget) / 2.0F,
                                gtk_widget_get_height(widget) / 2.0F);
  ds_image_canvas_zoom_about(self, zoom, point.x, point.y);
}

void
ds_image_canvas_step_zoom(DsImageCanvas *self, int direction)
{
  ds_image_canvas_set_zoom(self, ds_image_canvas_next_zoom(self->view.zoom, direction));
}

void
ds_image_canvas_zoom_to_area(DsImageCanvas *self, const DsRect *area)
{
  double zoom = MIN((double)self->view.width / MAX(area->width, 16),
                    (double)self->view.height / MAX(area->height, 16));

  ds_image_canvas_zoom_about(self, ds_image_canvas_next_zoom(zoom, -1), 0, 0);
  ds_image_canvas_centre_on(self, area);
}

void
ds_image_canvas_set_fit(DsImageCanvas *self, gboolean fit)
{
  if (self->fit == fit)
    return;
  self->fit = fit;
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_FIT]);
  if (fit) {
    update_view(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
  }
}
