/* Notes in the image viewer: their marks, choosing a region, and how the image was being shown. */
#include "config.h"

#include <glib/gi18n.h>

#include "views/ds-image-canvas-private.h"
#include "views/ds-image-panel-private.h"
#include "views/ds-paint.h"
#include "views/review/ds-note-marks.h"

/* Each is remembered as "image." and its name. */
static const struct {
  const char *action;
  gboolean usually;
} switches[] = {{"flip", FALSE}, {"range", FALSE}, {"viewport", FALSE}, {"outline-changes", TRUE}};

static DsReview *
get_review(DsImagePanel *self)
{
  return ds_review_get(ds_panel_get_selection(DS_PANEL(self)));
}

/* Returns where the outline is. */
static graphene_rect_t
paint_outline(DsImagePanel *self, GtkSnapshot *snapshot, const DsRect *area, const GdkRGBA *color)
{
  GtkWidget *canvas = GTK_WIDGET(self->canvas);
  graphene_rect_t place = ds_image_canvas_place_area(self->canvas, area), visible;

  graphene_rect_inset(&place, -3, -3);
  if (graphene_rect_intersection(&place,
                                 &GRAPHENE_RECT_INIT(-8, -8, gtk_widget_get_width(canvas) + 16,
                                                     gtk_widget_get_height(canvas) + 16),
                                 &visible)) {
    ds_paint_frame(snapshot, &visible, 3, &(GdkRGBA){0, 0, 0, 0.6F * color->alpha});
    graphene_rect_inset(&visible, 1, 1);
    ds_paint_frame(snapshot, &visible, 2, color);
  }
  return place;
}

/* Notes made at another event are fainter: the pixels may not be those that their author saw. */
static void
paint_notes(GtkSnapshot *snapshot, gpointer data)
{
  DsImagePanel *self = data;
  GtkWidget *canvas = GTK_WIDGET(self->canvas);
  DsReview *review = ds_note_marks_begin(canvas);
  GPtrArray *threads = review && self->picture ? ds_review_get_capture_marks(review) : NULL;
  DsImageRef image;

  if (!threads || !ds_selection_get_image(ds_panel_get_selection(data), &image))
    return;
  if (ds_review_get_region(review))
    paint_outline(self, snapshot, ds_review_get_region(review), &(GdkRGBA){1, 1, 1, 1});
  for (guint i = 0; i < threads->len; i++) {
    const DsNote *thread = threads->pdata[i];

    if (!ds_anchor_is_in_image(thread->anchor, &image))
      continue;

    graphene_rect_t place =
        paint_outline(self, snapshot, &thread->anchor->area,
                      &DS_NOTE_COLOR(thread->anchor->event == image.event ? 1 : 0.45F));
    float x = place.origin.x + place.size.width, y = place.origin.y - DS_NOTE_MARK_SIZE;
    float limit = (float)(gtk_widget_get_width(canvas) - DS_NOTE_MARK_SIZE);

    ds_note_marks_add(canvas, snapshot, thread, place.origin.x < limit ? MIN(x, limit) : x,
                      place.origin.y + place.size.height > 0 ? MAX(y, 0) : y);
  }
}

static void
choose_region(DsImagePanel *self, int x, int y)
{
  DsRect region = {MIN(x, self->corner_x), MIN(y, self->corner_y), ABS(x - self->corner_x) + 1,
                   ABS(y - self->corner_y) + 1};

  ds_review_point_at_region(get_review(self), &region);
}

/* The texel nearest to a point of the canvas. */
static void
find_nearest_texel(DsImageCanvas *canvas, double x, double y, int *column, int *row)
{
  const DsBitmapView *view = &canvas->view;
  const double scale = ds_image_canvas_device_scale(canvas);

  *column = (int)CLAMP((x * scale - view->x) / view->zoom, 0, canvas->image_width - 1);
  *row = (int)CLAMP((y * scale - view->y) / view->zoom, 0, canvas->image_height - 1);
  if (view->flipped)
    *row = canvas->image_height - 1 - *row;
}

static void
on_drag_begin(DsImagePanel *self, double x, double y, GtkGesture *gesture)
{
  gboolean wanted =
      self->picture &&
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) & GDK_SHIFT_MASK;

  gtk_gesture_set_state(gesture, wanted ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (!wanted)
    return;
  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  self->has_corner = FALSE;
  find_nearest_texel(self->canvas, x, y, &self->corner_x, &self->corner_y);
}

static void
on_drag_update(DsImagePanel *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;
  int column, row;

  if (!self->picture || !gtk_gesture_drag_get_start_point(gesture, &x, &y))
    return;
  find_nearest_texel(self->canvas, x + dx, y + dy, &column, &row);
  choose_region(self, column, row);
}

void
ds_image_panel_mark_corner(DsImagePanel *self)
{
  guint x, y;

  if (!ds_selection_get_pixel(ds_panel_get_selection(DS_PANEL(self)), &x, &y)) {
    ds_panel_toast(GTK_WIDGET(self), _("Pick a pixel first"));
  } else if (self->has_corner) {
    self->has_corner = FALSE;
    choose_region(self, (int)x, (int)y);
  } else {
    self->has_corner = TRUE;
    self->corner_x = (int)x;
    self->corner_y = (int)y;
    ds_panel_toast(GTK_WIDGET(self), _("Pick the opposite corner, and press M"));
  }
}

void
ds_image_panel_clear_region(DsImagePanel *self)
{
  self->has_corner = FALSE;
  ds_review_point_at_region(get_review(self), NULL);
}

static void
add_look(DsImagePanel *self, DsAnchor *anchor)
{
  const DsBitmapView *view = &self->canvas->view;
  g_autoptr(GVariant) overlay =
      g_action_group_get_action_state(G_ACTION_GROUP(self->actions), "overlay");

  if (!self->display)
    return;
  if (!ds_display_equal(self->display, &self->default_display))
    ds_anchor_set_display(anchor, self->display);
  if (!g_str_equal(g_variant_get_string(overlay, NULL), "none"))
    ds_anchor_set_look(anchor, "image.overlay", g_variant_get_string(overlay, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS(switches); i++) {
    g_autofree char *key = g_strconcat("image.", switches[i].action, NULL);

    if (ds_image_panel_get_switch(self, switches[i].action) != switches[i].usually)
      ds_anchor_set_look_number(anchor, key, !switches[i].usually);
  }
  if (!self->canvas->fit) {
    ds_anchor_set_look_number(anchor, "image.zoom", view->zoom);
    ds_anchor_set_look_number(anchor, "image.x", (view->width / 2.0 - view->x) / view->zoom);
    ds_anchor_set_look_number(anchor, "image.y", (view->height / 2.0 - view->y) / view->zoom);
  }
}

static void
restore_look(DsImagePanel *self, const DsAnchor *anchor)
{
  GActionGroup *actions = G_ACTION_GROUP(self->actions);

  if (self->display) {
    *self->display = self->default_display;
    ds_anchor_get_display(anchor, self->display);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(switches); i++) {
    g_autofree char *key = g_strconcat("image.", switches[i].action, NULL);

    g_action_group_change_action_state(
        actions, switches[i].action,
        g_variant_new_boolean(ds_anchor_get_look_number(anchor, key, switches[i].usually) != 0));
  }
  g_action_group_change_action_state(
      actions, "overlay",
      g_variant_new_string(ds_anchor_get_look(anchor, "image.overlay") ?: "none"));

  self->wanted_zoom = ds_anchor_get_look_number(anchor, "image.zoom", 0);
  self->wanted_x = CLAMP(ds_anchor_get_look_number(anchor, "image.x", 0), 0, DS_IMAGE_MAX_SIDE);
  self->wanted_y = CLAMP(ds_anchor_get_look_number(anchor, "image.y", 0), 0, DS_IMAGE_MAX_SIDE);
  ds_image_canvas_set_fit(self->canvas, self->wanted_zoom <= 0);
}

void
ds_image_panel_restore_zoom(DsImagePanel *self)
{
  const DsBitmapView *view = &self->canvas->view;

  if (self->wanted_zoom <= 0 || ds_worker_is_busy(self->worker))
    return;
  ds_image_canvas_zoom_about(self->canvas, self->wanted_zoom, 0, 0);
  ds_image_canvas_pan_to(self->canvas, view->width / 2.0 - self->wanted_x * view->zoom,
                         view->height / 2.0 - self->wanted_y * view->zoom);
  self->wanted_zoom = 0;
}

static void
on_pointed(DsImagePanel *self)
{
  const DsRect *region = ds_review_get_region(get_review(self));

  if (region || self->shows_region)
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
  self->shows_region = region != NULL;
}

void
ds_image_panel_follow_notes(DsImagePanel *self)
{
  DsReview *review = get_review(self);
  const DsAnchor *anchor = ds_review_take_arrival(
      review, "image", ds_selection_get_event(ds_panel_get_selection(DS_PANEL(self))));

  if (!self->canvas->paint) {
    GtkGesture *drag = gtk_gesture_drag_new();

    ds_image_canvas_set_paint_func(self->canvas, paint_notes, self);
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(drag), GTK_PHASE_CAPTURE);
    g_object_connect(drag, "swapped-signal::drag-begin", on_drag_begin, self,
                     "swapped-signal::drag-update", on_drag_update, self, NULL);
    gtk_widget_add_controller(GTK_WIDGET(self->canvas), GTK_EVENT_CONTROLLER(drag));
    g_object_connect(review, "swapped-object-signal::look", add_look, self,
                     "swapped-object-signal::pointed", on_pointed, self, NULL);
  }
  if (anchor)
    restore_look(self, anchor);
}
