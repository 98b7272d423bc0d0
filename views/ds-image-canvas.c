#include "config.h"

#include "views/ds-image-canvas.h"

#include <glib/gi18n.h>
#include <math.h>

#include "model/ds-worker.h"
#include "views/ds-paint.h"

#define FIT_MARGIN 8
#define GRID_ZOOM 16
#define TEXT_ZOOM 64
#define DRAG_THRESHOLD 4
#define PAN_STEP 48

static const double zoom_levels[] = {1.0 / 64, 1.0 / 32, 1.0 / 16, 0.125, 0.25, 1.0 / 3, 0.5, 0.75,
                                     1,        1.5,      2,        3,     4,    6,       8,   12,
                                     16,       24,       32,       48,    64,   96,      128};
#define MIN_ZOOM zoom_levels[0]
#define MAX_ZOOM zoom_levels[G_N_ELEMENTS(zoom_levels) - 1]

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
  GdkTexture *texture;
  Rendering shown; /* what `texture` was made from */

  DsRect outlines[DS_N_OUTLINES];
  gboolean has_outline[DS_N_OUTLINES];
  int marker_x, marker_y;
  DsTexelTextFunc texel_text;
  gpointer texel_text_data;

  gboolean has_pointer;
  double pointer_x, pointer_y;
  int hovered_x, hovered_y;
  DsBitmapView gesture_start;
  gboolean dragged;
  double scrolled;
};

enum {
  PROP_ZOOM = 1,
  PROP_FIT,
  PROP_FLIPPED,
  N_PROPS
};
enum {
  HOVERED,
  PICKED,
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
  GdkTexture *texture =
      ds_bitmap_view_render(&rendering->view, rendering->bitmap, &rendering->covered);

  if (!texture)
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "Nothing is in view");
  return texture;
}

static void
on_rendered(gpointer owner, gpointer request, gpointer result, const GError *error)
{
  DsImageCanvas *self = owner;

  g_set_object(&self->texture, result);
  g_clear_pointer(&self->shown.bitmap, ds_bitmap_unref);
  self->shown = *(Rendering *)request;
  ds_bitmap_ref(self->shown.bitmap);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static int
device_scale(DsImageCanvas *self)
{
  return gtk_widget_get_scale_factor(GTK_WIDGET(self));
}

/* Takes a point of the widget. It names the texel that ds_bitmap_view_render() puts there. */
static gboolean
find_texel(DsImageCanvas *self, double x, double y, int *texel_x, int *texel_y)
{
  const DsBitmapView *view = &self->view;

  *texel_x = *texel_y = -1;
  if (!self->bitmap)
    return FALSE;

  double column = floor((floor(x * device_scale(self)) + 0.5 - view->x) / view->zoom);
  double row = floor((floor(y * device_scale(self)) + 0.5 - view->y) / view->zoom);
  if (column < 0 || row < 0 || column >= self->image_width || row >= self->image_height)
    return FALSE;

  *texel_x = (int)column;
  *texel_y = view->flipped ? self->image_height - 1 - (int)row : (int)row;
  return TRUE;
}

/* Where an area of the image is in the widget. */
static graphene_rect_t
place_area(DsImageCanvas *self, const DsRect *area)
{
  const DsBitmapView *view = &self->view;
  double row = view->flipped ? (double)self->image_height - area->y - area->height : area->y;
  double scale = device_scale(self);

  return GRAPHENE_RECT_INIT(
      round(view->x + area->x * view->zoom) / scale, round(view->y + row * view->zoom) / scale,
      round(area->width * view->zoom) / scale, round(area->height * view->zoom) / scale);
}

static void
update_hovered(DsImageCanvas *self)
{
  int x = -1, y = -1;

  if (self->has_pointer)
    find_texel(self, self->pointer_x, self->pointer_y, &x, &y);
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
    int margin = 2 * FIT_MARGIN * device_scale(self);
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
  update_hovered(self);
}

/* Keeps in place what is at a point of the widget. */
static void
zoom_about(DsImageCanvas *self, double zoom, double x, double y)
{
  DsBitmapView *view = &self->view;
  double device_x = x * device_scale(self), device_y = y * device_scale(self);

  zoom = CLAMP(zoom, MIN_ZOOM, MAX_ZOOM);
  view->x = device_x - (device_x - view->x) * zoom / view->zoom;
  view->y = device_y - (device_y - view->y) * zoom / view->zoom;
  view->zoom = zoom;
  ds_image_canvas_set_fit(self, FALSE);
  g_object_notify_by_pspec(G_OBJECT(self), properties[PROP_ZOOM]);
  update_view(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static double
next_zoom(double zoom, int direction)
{
  const int count = G_N_ELEMENTS(zoom_levels);

  for (int i = 0; i < count; i++) {
    double level = zoom_levels[direction > 0 ? i : count - 1 - i];

    if (direction > 0 ? level > zoom * 1.05 : level < zoom / 1.05)
      return level;
  }
  return zoom;
}

static void
pan_to(DsImageCanvas *self, double x, double y)
{
  self->view.x = x;
  self->view.y = y;
  update_view(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
centre_on(DsImageCanvas *self, const DsRect *area)
{
  const DsBitmapView *view = &self->view;
  double row = area->y + area->height / 2.0;

  pan_to(self, view->width / 2.0 - (area->x + area->width / 2.0) * view->zoom,
         view->height / 2.0 - (view->flipped ? self->image_height - row : row) * view->zoom);
}

static gboolean
has_marker(DsImageCanvas *self)
{
  return self->bitmap && self->marker_x >= 0 && self->marker_x < self->image_width &&
         self->marker_y >= 0 && self->marker_y < self->image_height;
}

/* The middle of the marked pixel, if that is in view. */
static gboolean
find_marker(DsImageCanvas *self, graphene_point_t *point)
{
  if (!has_marker(self))
    return FALSE;

  graphene_rect_t place = place_area(self, &(DsRect){self->marker_x, self->marker_y, 1, 1});
  graphene_rect_get_center(&place, point);
  return gtk_widget_contains(GTK_WIDGET(self), point->x, point->y);
}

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
    graphene_rect_t place = place_area(self, &strip);

    *(i < columns ? &place.size.width : &place.size.height) = 1;
    gtk_snapshot_append_color(snapshot, &line, &place);
  }

  if (!self->texel_text || view->zoom < TEXT_ZOOM * device_scale(self))
    return;
  g_autoptr(PangoLayout) layout = ds_paint_new_layout(GTK_WIDGET(self), 10);
  pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
  for (int i = 0; i < columns * rows; i++) {
    DsRect texel = {left + i % columns, top + i / columns, 1, 1};
    const guint8 *rgba = (const guint8 *)g_bytes_get_data(self->bitmap->pixels, NULL) +
                         ((gsize)texel.y * self->image_width + texel.x) * 4;
    float ink = 2 * rgba[0] + 7 * rgba[1] + rgba[2] > 1300 ? 0 : 1;
    g_autofree char *text = self->texel_text(texel.x, texel.y, self->texel_text_data);
    graphene_rect_t place = place_area(self, &texel);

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
  graphene_rect_t place = place_area(self, &self->outlines[outline]);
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
  graphene_rect_t place = place_area(self, &(DsRect){self->marker_x, self->marker_y, 1, 1});
  float room = floorf(MAX(7 - place.size.width, 0) / 2);

  for (int ring = 0; ring < 3; ring++) {
    float shade = ring == 1 ? 1 : 0;

    graphene_rect_inset(&place, -room - 1, -room - 1);
    ds_paint_frame(snapshot, &place, 1, &(GdkRGBA){shade, shade, shade, 1});
    room = 0;
  }
}

static void
ds_image_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(widget);
  const Rendering *shown = &self->shown;
  const DsBitmapView *view = &self->view;

  if (!self->bitmap || !self->texture)
    return;

  /* Until the next rendering arrives, the last one is moved to where its pixels now belong. */
  gboolean same_size =
      shown->bitmap->width == self->bitmap->width && shown->bitmap->height == self->bitmap->height;
  const DsBitmapView *target = same_size ? view : &shown->view;
  double ratio = target->zoom / shown->view.zoom;
  double scale = device_scale(self);

  gtk_snapshot_append_texture(
      snapshot, self->texture,
      &GRAPHENE_RECT_INIT((target->x + (shown->covered.x - shown->view.x) * ratio) / scale,
                          (target->y + (shown->covered.y - shown->view.y) * ratio) / scale,
                          shown->covered.width * ratio / scale,
                          shown->covered.height * ratio / scale));
  if (!same_size)
    return;

  if (view->zoom >= GRID_ZOOM * scale)
    snapshot_texels(self, snapshot);
  for (DsOutline outline = 0; outline < DS_N_OUTLINES; outline++)
    if (self->has_outline[outline])
      snapshot_outline(self, snapshot, outline);
  if (has_marker(self))
    snapshot_marker(self, snapshot);
}

static void
ds_image_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(widget);
  DsBitmapView *view = &self->view;

  width *= device_scale(self);
  height *= device_scale(self);
  if (width == view->width && height == view->height)
    return;
  view->x += (width - view->width) / 2.0;
  view->y += (height - view->height) / 2.0;
  view->width = width;
  view->height = height;
  update_view(self);
}

static void
on_motion(DsImageCanvas *self, double x, double y)
{
  self->has_pointer = TRUE;
  self->pointer_x = x;
  self->pointer_y = y;
  update_hovered(self);
}

static void
on_leave(DsImageCanvas *self)
{
  self->has_pointer = FALSE;
  update_hovered(self);
}

static gboolean
on_scroll(DsImageCanvas *self, double dx, double dy)
{
  /* A touchpad sends fractions of a wheel's click. */
  self->scrolled += dy;
  if (fabs(self->scrolled) >= 1) {
    zoom_about(self, next_zoom(self->view.zoom, self->scrolled < 0 ? 1 : -1), self->pointer_x,
               self->pointer_y);
    self->scrolled = 0;
  }
  return GDK_EVENT_STOP;
}

static void
on_gesture_begin(DsImageCanvas *self)
{
  self->gesture_start = self->view;
  self->dragged = FALSE;
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_pinch(DsImageCanvas *self, double scale, GtkGesture *gesture)
{
  double x, y;

  self->dragged = TRUE;
  if (gtk_gesture_get_bounding_box_center(gesture, &x, &y))
    zoom_about(self, self->gesture_start.zoom * scale, x, y);
}

static void
pick_under_drag(DsImageCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;
  int texel_x, texel_y;

  if (gtk_gesture_drag_get_start_point(gesture, &x, &y) &&
      find_texel(self, x + dx, y + dy, &texel_x, &texel_y))
    g_signal_emit(self, signals[PICKED], 0, texel_x, texel_y);
}

/* Dragging pans, except with the secondary button, which keeps picking. */
static void
on_drag_update(DsImageCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_SECONDARY) {
    pick_under_drag(self, dx, dy, gesture);
  } else if (self->dragged || hypot(dx, dy) >= DRAG_THRESHOLD) {
    self->dragged = TRUE;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
    pan_to(self, self->gesture_start.x + dx * device_scale(self),
           self->gesture_start.y + dy * device_scale(self));
  }
}

static void
on_drag_end(DsImageCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "crosshair");
  if (!self->dragged)
    pick_under_drag(self, dx, dy, gesture);
}

/* With no pixel picked yet, the keys start from the middle of the view. */
static void
move_marker(DsImageCanvas *self, int dx, int dy)
{
  GtkWidget *widget = GTK_WIDGET(self);
  graphene_point_t point;
  int x, y;

  if (has_marker(self)) {
    x = CLAMP(self->marker_x + dx, 0, self->image_width - 1);
    y = CLAMP(self->marker_y + (self->view.flipped ? -dy : dy), 0, self->image_height - 1);
  } else if (!find_texel(self, gtk_widget_get_width(widget) / 2.0,
                         gtk_widget_get_height(widget) / 2.0, &x, &y)) {
    return;
  }
  ds_image_canvas_set_marker(self, x, y);
  if (!find_marker(self, &point))
    centre_on(self, &(DsRect){x, y, 1, 1});
  g_signal_emit(self, signals[PICKED], 0, x, y);
}

/* Arrows without Shift are left to the window, where they step through the events. */
static gboolean
on_key_pressed(DsImageCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
  int pan_x = (key == GDK_KEY_l) - (key == GDK_KEY_j);
  int pan_y = (key == GDK_KEY_k) - (key == GDK_KEY_i);
  int stride = modifiers & GDK_CONTROL_MASK ? 10 : 1;

  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    move_marker(self, 0, 0);
  else if ((dx || dy) && modifiers & GDK_SHIFT_MASK)
    move_marker(self, dx * stride, dy * stride);
  else if ((pan_x || pan_y) && !(modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    pan_to(self, self->view.x - pan_x * PAN_STEP, self->view.y - pan_y * PAN_STEP);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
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
    pan_to(self, view->x, view->height - view->y - self->image_height * view->zoom);
  }
}

static void
ds_image_canvas_dispose(GObject *object)
{
  DsImageCanvas *self = DS_IMAGE_CANVAS(object);

  g_clear_pointer(&self->renderer, ds_worker_free);
  g_clear_object(&self->texture);
  g_clear_pointer(&self->shown.bitmap, ds_bitmap_unref);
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

  gtk_widget_class_set_css_name(widget_class, "imagecanvas");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static gpointer
add_controller(DsImageCanvas *self, gpointer controller, const char *signal, GCallback handler)
{
  g_signal_connect_swapped(controller, signal, handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

static void
ds_image_canvas_init(DsImageCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  self->view.zoom = 1;
  self->fit = TRUE;
  self->marker_x = self->marker_y = self->hovered_x = self->hovered_y = -1;
  self->renderer =
      ds_worker_new(render_in_thread, on_rendered, self, rendering_free, g_object_unref);

  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_cursor_from_name(widget, "crosshair");

  gpointer motion =
      add_controller(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
  g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);

  gpointer drag =
      add_controller(self, gtk_gesture_drag_new(), "drag-begin", G_CALLBACK(on_gesture_begin));
  gtk_gesture_single_set_button(drag, 0);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);

  gpointer pinch =
      add_controller(self, gtk_gesture_zoom_new(), "begin", G_CALLBACK(on_gesture_begin));
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);

  add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                 "scroll", G_CALLBACK(on_scroll));
  add_controller(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key_pressed));
}

void
ds_image_canvas_set_bitmap(DsImageCanvas *self, DsBitmap *bitmap)
{
  DsBitmapView *view = &self->view;

  if (bitmap)
    ds_bitmap_ref(bitmap);
  g_clear_pointer(&self->bitmap, ds_bitmap_unref);
  self->bitmap = bitmap;
  if (!bitmap) {
    ds_worker_cancel(self->renderer);
    g_clear_object(&self->texture);
    g_clear_pointer(&self->shown.bitmap, ds_bitmap_unref);
    update_hovered(self);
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
  if (area || self->has_outline[outline])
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

  if (!find_marker(self, &point))
    point = GRAPHENE_POINT_INIT(gtk_widget_get_width(widget) / 2.0F,
                                gtk_widget_get_height(widget) / 2.0F);
  zoom_about(self, zoom, point.x, point.y);
}

void
ds_image_canvas_step_zoom(DsImageCanvas *self, int direction)
{
  ds_image_canvas_set_zoom(self, next_zoom(self->view.zoom, direction));
}

void
ds_image_canvas_zoom_to_area(DsImageCanvas *self, const DsRect *area)
{
  double zoom = MIN((double)self->view.width / MAX(area->width, 16),
                    (double)self->view.height / MAX(area->height, 16));

  zoom_about(self, next_zoom(zoom, -1), 0, 0);
  centre_on(self, area);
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
